UNWIND $ids AS author
MATCH (user:User {id: author})
RETURN COLLECT {
  MATCH (user)-[:WROTE]->(review)-[:REVIEWS|TIP_FOR]->(place) WHERE review.source IS NOT NULL
  RETURN
  // include build/opinion
}
