// PERS-Rank for one user: aspects by PageRank, each with its places by PageRank.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[edge:RECOMMENDED {build: build}]->(place) WHERE edge.by_rank IS NOT NULL
UNWIND range(0, size(edge.by_rank) - 1) AS i
WITH edge.by_rank[i] AS aspects, edge.rank_slots[2 * i] AS number, place ORDER BY edge.rank_slots[2 * i + 1]
RETURN number + 1 AS number, aspects, collect(place.name) AS places
ORDER BY number
