MATCH (marker:PERS)
WITH coalesce($build, marker.build) AS build, coalesce($build, marker.version, marker.build) AS version
RETURN version, COLLECT {
  UNWIND $ids AS id
  MATCH (user:User {id: id}) WHERE user.source IS NOT NULL
  WITH id, user, user.revision AS revision  // It is read first, so that it never vouches for a later event.
  CALL (user) {
    MATCH (user)-[:FRIEND_OF]-(friend) WHERE friend <> user
    WITH DISTINCT friend ORDER BY friend.id
    CALL (friend) {
      MATCH (friend)-[:WROTE]->(review)-[:REVIEWS]->(place)
      WITH place, review ORDER BY review.date IS NULL, review.date DESC, review.stars
      WITH place, head(collect(review)) AS latest WHERE latest.stars >= $liked
      RETURN place.id AS liked ORDER BY liked
    }
    WITH liked LIMIT $friendLikes
    RETURN collect(liked) AS friendsLikes
  }
  RETURN [
    id,
    // include serve/tastes
    ,
    [(user)-[:WROTE]->(review)-[:REVIEWS]->(place) |
      [place.id, review.stars, duration.inDays(date('1970-01-01'), review.date).days,
        review.aspects, review.polarities]],
    COLLECT {
      MATCH (user)-[:WROTE]->(review)-[:REVIEWS]->(place)
      WITH review, place ORDER BY review.date IS NULL, review.date DESC, place.id, review.stars LIMIT $texts
      RETURN [place.id, left(review.text, $characters)]
    },
    [(user)-[:NOT_INTERESTED]->(place) | place.id],
    friendsLikes,
    // include serve/events
    ,
    [(user)-[:LIKES]->(place) | place.id],
    coalesce(user.cares, []),
    revision,
    // include serve/praised
  ]
}
