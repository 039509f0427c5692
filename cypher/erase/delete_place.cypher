MATCH (place:Place {id: $id})
WITH place, COLLECT { MATCH (author)-[:WROTE]->()-[:REVIEWS|TIP_FOR]->(place) RETURN DISTINCT author } AS touched
// include changes/mark_nodes
// include changes/outdate_lists
// The stored lists of those who reviewed it, went there or like it may name it, after "Because you liked".
WITH place, touched + [(visitor)-[:INTERACTED|LIKES]->(place) | visitor] AS authors
// include load/drop_lists
WITH place, COUNT { (place)<-[:REVIEWS]-() } AS reviews
CALL (place) {
  MATCH (written)-[:REVIEWS|TIP_FOR]->(place) WHERE written.source IS NOT NULL
  DETACH DELETE written
}
DETACH DELETE place
RETURN reviews
