UNWIND $rows AS row
MATCH (one:Cluster {id: row[0], build: $build}), (other:Cluster {id: row[1], build: $build})
CREATE (one)-[:SIMILAR_TO {build: $build, similarity: row[2]}]->(other)
