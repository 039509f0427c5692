MATCH (marker:PERS)
WITH coalesce($build, marker.build) AS build
RETURN build, COLLECT {
  UNWIND $ids AS id
  MATCH (user:User {id: id}) WHERE user.source IS NOT NULL
  RETURN [
    id,
    // include serve/tastes
    ,
    [(user)-[:WROTE]->(review)-[:REVIEWS]->(place) |
      [place.id, review.stars, duration.inDays(date('1970-01-01'), review.date).days,
        review.aspects, review.polarities]],
    [(user)-[:NOT_INTERESTED]->(place) | place.id],
    COLLECT {
      MATCH (user)-[:FRIEND_OF]-(friend) WHERE friend <> user
      WITH DISTINCT friend ORDER BY friend.id
      CALL (friend) {
        MATCH (friend)-[:WROTE]->(review)-[:REVIEWS]->(place) WHERE review.stars >= $liked
        RETURN DISTINCT place.id AS liked ORDER BY liked
      }
      RETURN liked LIMIT $friendLikes
    }
  ]
}
