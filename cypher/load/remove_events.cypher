// Neo4j reuses element ids, so the source is checked again.
MATCH (user)-[edge:INTERACTED]->(place) WHERE elementId(edge) IN $nodes AND $source IN [edge.source, place.source]
WITH collect(edge) AS gone, collect(DISTINCT user) AS authors,
  sum(CASE WHEN edge.times = [] THEN 1 ELSE size(edge.times) END) AS events
// include load/drop_lists
FOREACH (edge IN gone | DELETE edge)
RETURN events
