CREATE INDEX pers_cluster_id IF NOT EXISTS FOR (n:Cluster) ON (n.id)
