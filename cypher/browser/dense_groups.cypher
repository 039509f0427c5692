// PERS-Dense for one user: the shingles that they share with their places, densest first.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[edge:RECOMMENDED {build: build}]->(place) WHERE edge.by_dense IS NOT NULL
UNWIND range(0, size(edge.by_dense) - 1) AS i
WITH edge.by_dense[i] AS aspects, edge.dense_slots[2 * i] AS number, place ORDER BY edge.dense_slots[2 * i + 1]
RETURN number + 1 AS number, aspects, collect(place.name) AS places
ORDER BY number
