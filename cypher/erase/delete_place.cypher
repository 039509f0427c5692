MATCH (place:Place {id: $id})
// include edit/drop_visitors_lists
WITH place, COUNT { (place)<-[:REVIEWS]-() } AS reviews
CALL (place) {
  MATCH (written)-[:REVIEWS|TIP_FOR]->(place) WHERE written.source IS NOT NULL
  DETACH DELETE written
}
DETACH DELETE place
RETURN reviews
