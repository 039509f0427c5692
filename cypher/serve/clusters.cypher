MATCH (marker:PERS)
MATCH (cluster:Cluster {build: marker.build})
WITH cluster, COUNT { (cluster)<-[:IN_CLUSTER]-(:Place) } AS places
RETURN cluster.id, cluster.aspects, COUNT { (cluster)<-[:IN_CLUSTER]-() } - places AS users, places
ORDER BY users DESC, places DESC, cluster.id
