// Neo4j reuses element ids, so the source is checked again.
MATCH (written:Review|Tip) WHERE elementId(written) IN $nodes AND written.source = $source
OPTIONAL MATCH (user)-[:WROTE]->(written)
WITH collect(written) AS gone, collect(DISTINCT user) AS authors
// include load/drop_quotes
WITH *
// include load/drop_lists
FOREACH (written IN gone | DETACH DELETE written)
RETURN size(gone)
