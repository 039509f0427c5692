// The stored lists of `authors` no longer follow from their reviews. Before the first build there are none to seek.
CALL () { MATCH ()-[edge:RECOMMENDED]->() RETURN count(edge) > 0 AS any_lists }
FOREACH (author IN [one IN authors WHERE any_lists AND one IS NOT NULL] |
  FOREACH (entry IN [(author)-[edge:RECOMMENDED]->() | edge] | DELETE entry))
