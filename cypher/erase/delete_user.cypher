MATCH (user:User {id: $id})
CALL (user) {
  MATCH (user)-[:WROTE]->(review)-[:REVIEWS|TIP_FOR]->(place) WHERE review.source IS NOT NULL
  // include erase/forget_block
  // include edit/drop_quotes
  DETACH DELETE review
}
DETACH DELETE user
