CALL () {
  UNWIND $users AS id
  MATCH (:User {id: id})-[edge:CARES_ABOUT|IN_CLUSTER|RECOMMENDED {build: $build}]->()
  DELETE edge
}
CALL () {
  UNWIND $places AS id
  MATCH (:Place {id: id})-[edge:IN_CLUSTER {build: $build}]->()
  DELETE edge
}
