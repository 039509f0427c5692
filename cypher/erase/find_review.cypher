MATCH (written:Review {id: $id})-[:REVIEWS]->(place) WHERE written.source IS NOT NULL
RETURN [written.source], [
  // include erase/written
]
