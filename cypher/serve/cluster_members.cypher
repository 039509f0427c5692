MATCH (marker:PERS)
MATCH (cluster:Cluster {id: $id, build: marker.build})
RETURN cluster.aspects, COLLECT {
  MATCH (cluster)<-[edge:IN_CLUSTER]-(user:User)
  RETURN user.id ORDER BY edge.similarity DESC, user.id LIMIT $limit
}
