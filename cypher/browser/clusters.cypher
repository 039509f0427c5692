// The clusters, and which of them share many users.
MATCH (marker:PERS), (cluster:Cluster {build: marker.build})
OPTIONAL MATCH (cluster)-[similar:SIMILAR_TO]->(other)
RETURN cluster, similar, other
