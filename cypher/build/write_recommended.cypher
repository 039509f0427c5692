UNWIND $rows AS row
MATCH (user:User {id: row[0]})
UNWIND row[1] AS entry
MATCH (place:Place {id: entry[0]})
CREATE (user)-[edge:RECOMMENDED]->(place)
SET edge = entry[1], edge.revision = $revisions[row[0]]
