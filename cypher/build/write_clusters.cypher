UNWIND $clusters AS entry
MERGE (cluster:Cluster {id: entry.id, build: $build})
// The name is for captions in Neo4j Browser, which break only at spaces.
ON CREATE SET cluster.aspects = entry.aspects, cluster.name = replace(entry.id, '+', ' + ')
WITH cluster, entry
CALL (cluster, entry) {
  UNWIND entry.users AS member
  MATCH (user:User {id: member[0]})
  CREATE (user)-[:IN_CLUSTER {build: $build, similarity: member[1]}]->(cluster)
}
CALL (cluster, entry) {
  UNWIND entry.places AS member
  MATCH (place:Place {id: member[0]})
  CREATE (place)-[:IN_CLUSTER {build: $build, similarity: member[1]}]->(cluster)
}
