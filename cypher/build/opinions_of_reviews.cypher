UNWIND $ids AS id
RETURN COLLECT {
  MATCH (review:Review {id: id})-[:REVIEWS]->(place)
  OPTIONAL MATCH (user)-[:WROTE]->(review)
  WITH place, review, user.id AS author
  RETURN
  // include build/opinion
}
