MERGE (user:User {id: $user}) ON CREATE SET user.source = $source
SET user.cares = $cares
FOREACH (old IN [(user)-[edge:LIKES]->() | edge] | DELETE old)
WITH user
MATCH (place:Place) WHERE place.id IN $likes
CREATE (user)-[:LIKES]->(place)
