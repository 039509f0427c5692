MATCH (user:User {id: $user}), (place:Place {id: $place})
CALL (user, place) { WITH user, place WHERE NOT $interested MERGE (user)-[:NOT_INTERESTED]->(place) }
CALL (user, place) { MATCH (user)-[edge:NOT_INTERESTED]->(place) WHERE $interested DELETE edge }
