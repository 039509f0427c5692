MATCH (user:User {id: $user}), (place:Place {id: $place})
CALL (user, place) { WITH user, place WHERE NOT $interested MERGE (user)-[:NOT_INTERESTED]->(place) }
CALL (user, place) { MATCH (user)-[edge:NOT_INTERESTED]->(place) WHERE $interested DELETE edge }
// A dismissal is kept, so that sending or loading it again does not hide the place once more.
CALL (user, place) {
  MATCH (user)-[edge:INTERACTED {kind: 'dismissal'}]->(place) WHERE $interested
  SET edge.undone = true, user:PERSActive
}
