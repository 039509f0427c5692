UNWIND $rows AS row
MATCH (place:Place {id: row[0]}), (aspect:Aspect {name: row[1].aspect})
CREATE (place)-[edge:KNOWN_FOR]->(aspect)
SET edge = row[1], edge.build = $build
