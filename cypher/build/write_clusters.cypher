UNWIND $clusters AS entry
MERGE (cluster:Cluster {id: entry.id, build: $build}) ON CREATE SET cluster.aspects = entry.aspects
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
