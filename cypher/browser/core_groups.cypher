// PERS-Core for one user: the cores in the order that HITS peeled them off, each with its places by authority.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[edge:RECOMMENDED {build: build}]->(place) WHERE edge.by_core IS NOT NULL
UNWIND range(0, size(edge.by_core) - 1) AS i
WITH edge.by_core[i] AS aspects, edge.core_slots[2 * i] AS number, place ORDER BY edge.core_slots[2 * i + 1]
RETURN number + 1 AS number, aspects, collect(place.name) AS places
ORDER BY number
