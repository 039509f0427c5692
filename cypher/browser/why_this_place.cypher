// Why a place is on a user's list: its reason, the review that proves it, and the liked place behind it.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[recommended:RECOMMENDED {build: build, rank: 1}]->(place) // or: ->(place {id: 'p7'}), with no rank
OPTIONAL MATCH reason = (place)-[known:KNOWN_FOR {build: build, aspect: recommended.aspect}]->()
OPTIONAL MATCH proof = (:Review {id: known.quote_review})-[:REVIEWS]->(place)
OPTIONAL MATCH liked = (user)-[:WROTE]->()-[:REVIEWS]->(:Place {id: recommended.because})
RETURN user, recommended, place, reason, proof, liked
