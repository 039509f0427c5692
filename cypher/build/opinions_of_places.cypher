UNWIND $ids AS id
MATCH (place:Place {id: id})
RETURN COLLECT {
  MATCH (place)<-[:REVIEWS|TIP_FOR]-(review) WHERE review.source IS NOT NULL
  OPTIONAL MATCH (user)-[:WROTE]->(review)
  WITH place, review, user.id AS author
  RETURN
  // include build/opinion
}
