// People of the same cluster who liked the most places that this user liked.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
MATCH (user)-[:IN_CLUSTER {build: build}]->(cluster)
MATCH (user)-[:WROTE]->(mine)-[:REVIEWS]->(place)<-[:REVIEWS]-(theirs)<-[:WROTE]-(other)-[:IN_CLUSTER]->(cluster)
WHERE other <> user AND coalesce(mine.stars, 5) >= 4 AND coalesce(theirs.stars, 5) >= 4
RETURN other.id AS id, other.name AS name, cluster.aspects AS both_care_about, collect(DISTINCT place.name) AS both_liked
ORDER BY size(both_liked) DESC, id LIMIT 10
