// People of the same cluster who gave four or five stars to the most places that this user did.
// Optional: $user. To choose, first run   :param user => 'u1'
MATCH (marker:PERS)
OPTIONAL CALL (marker) {
  MATCH (user:User) WHERE $user IS NULL OR user.id = toString($user)
  OPTIONAL MATCH (user)-[:IN_CLUSTER {build: marker.build}]->(cluster)
  WITH user, cluster WHERE cluster IS NOT NULL OR $user IS NOT NULL
  RETURN user, cluster LIMIT 1
}
OPTIONAL CALL (user, cluster) {
  MATCH (user)-[:WROTE]->(mine)-[:REVIEWS]->(place) WHERE coalesce(mine.stars, 5) >= 4
  MATCH (place)<-[:REVIEWS]-(theirs)<-[:WROTE]-(other)-[:IN_CLUSTER]->(cluster)
  WHERE other <> user AND coalesce(theirs.stars, 5) >= 4
  WITH DISTINCT other, place ORDER BY place.name
  WITH other, collect(place) AS places
  RETURN other, places ORDER BY size(places) DESC, other.id LIMIT 10
}
RETURN coalesce(user.id, $user) AS user, user.name AS user_name, CASE
    WHEN user IS NULL AND $user IS NOT NULL THEN 'There is no such user.'
    WHEN cluster IS NULL THEN 'Their reviews say too little to put them in a cluster, or changed after the last update.'
    WHEN other IS NULL THEN 'Nobody else in their cluster liked the same places.'
  END AS note,
  other.id AS id, other.name AS name, cluster.aspects AS both_care_about, [place IN places | place.name] AS both_liked
ORDER BY size(both_liked) DESC, id
