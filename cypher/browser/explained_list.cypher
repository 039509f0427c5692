// A user's list as a graph: each place, the aspect that is its reason, and whether the user cares about it.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[recommended:RECOMMENDED {build: build}]->(place)
OPTIONAL MATCH (place)-[known:KNOWN_FOR {build: build, aspect: recommended.aspect}]->(aspect)
OPTIONAL MATCH (user)-[cares:CARES_ABOUT {build: build}]->(aspect)
RETURN user, recommended, place, known, aspect, cares
