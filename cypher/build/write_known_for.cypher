MATCH (build:Build {id: $build})
UNWIND $rows AS row
MATCH (place:Place {id: row[0]})
CREATE (place)-[:SUMMARISED_IN {build: $build, evidence: row[2]}]->(build)
WITH place, row
UNWIND row[1] AS claim
MATCH (aspect:Aspect {name: claim.aspect})
CREATE (place)-[edge:KNOWN_FOR]->(aspect)
SET edge = claim, edge.build = $build
