MATCH (marker:PERS)
MATCH (cluster:Cluster {build: marker.build})
RETURN cluster.id, cluster.aspects, COUNT { (cluster)<-[:IN_CLUSTER]-(:User) } AS users,
  COUNT { (cluster)<-[:IN_CLUSTER]-(:Place) } AS places
ORDER BY users DESC, places DESC, cluster.id
