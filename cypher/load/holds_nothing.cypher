CALL () { MATCH (n) RETURN count(n) AS nodes }
CALL () { MATCH ()-[edge]->() RETURN count(edge) AS edges }
OPTIONAL MATCH (marker:PERS)
RETURN nodes = 1 AND edges = 0 AND marker IS NOT NULL AND marker.build IS NULL
