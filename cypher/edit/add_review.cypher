MATCH (marker:PERS), (place:Place {id: $place})
CREATE (review:Review {id: $id, source: $source, stars: $stars, date: $date, text: $text,
                       posted_during: marker.replaying})-[:REVIEWS]->(place)
WITH review WHERE $user IS NOT NULL
MERGE (user:User {id: $user}) ON CREATE SET user.source = $source
CREATE (user)-[:WROTE]->(review)
