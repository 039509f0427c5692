// What is stored under these ids. A node with no source is not PERS's.
OPTIONAL MATCH (place:Place {id: $place})
OPTIONAL MATCH (user:User {id: $user})
OPTIONAL MATCH (review:Review {id: $review})
RETURN place.source IS NOT NULL AS place, user.source IS NOT NULL AS user,
  user IS NOT NULL AND user.source IS NULL AS foreign_user,
  review {.text, .stars, .source, date: left(toString(review.date), 10),
    user: [(author)-[:WROTE]->(review) | author.id][0], place: [(review)-[:REVIEWS]->(about) | about.id][0]} AS review
