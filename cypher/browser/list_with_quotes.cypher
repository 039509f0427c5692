// A user's list as a table, with each reason and its quote.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[recommended:RECOMMENDED {build: build}]->(place)
OPTIONAL MATCH (place)-[known:KNOWN_FOR {build: build, aspect: recommended.aspect}]->()
RETURN recommended.rank AS rank, place.name AS place, known.reason AS reason, known.quote AS quote,
  recommended.because_name AS because_you_liked
ORDER BY rank
