UNWIND $ids AS id
MATCH (review:Review {id: id, source: $source})-[:REVIEWS]->(place)
RETURN id, [(author)-[:WROTE]->(review) | author.id][0] AS user_id, place.id AS place_id, review.stars AS stars,
  review.text AS text
