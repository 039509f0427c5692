// include load/author_and_place
CREATE (tip:Tip {id: row.id, source: $source, date: date(row.date), text: row.text})-[:TIP_FOR]->(place)
FOREACH (author IN CASE WHEN user IS NULL THEN [] ELSE [user] END | CREATE (author)-[:WROTE]->(tip))
WITH count(*) AS taken, collect(DISTINCT user) AS authors, collect(DISTINCT place) AS places
WITH taken, authors, authors + places AS touched
// include changes/mark_nodes
// include load/drop_lists
RETURN taken, 0 AS changed
