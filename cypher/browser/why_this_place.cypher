// Why a place is on a user's list: its highlight, its reason, the review that proves it, and the liked place behind
// it. Unless you name a place, it is their first.
// Optional: $user, $place. To choose, first run   :param user => 'u1'
MATCH (marker:PERS)
// Find the user, and their stored list if nothing has outdated it. Each query about a list begins like this.
OPTIONAL CALL (marker) {
  MATCH (user:User) WHERE $user IS NULL OR user.id = toString($user)
  WITH user, COLLECT {
    MATCH (user)-[item:RECOMMENDED {build: marker.build}]->(place)
    WHERE coalesce(place.open, true) AND coalesce(item.epoch, 0) = coalesce(marker.epoch, 0)
      AND coalesce(item.revision, 0) = coalesce(user.revision, 0)
      AND coalesce(item.place_revision, 0) = coalesce(place.revision, 0)
    RETURN item ORDER BY item.rank
  } AS items
  WITH user, CASE WHEN size(items) = items[0].length THEN items END AS items
  WHERE items IS NOT NULL OR $user IS NOT NULL
  RETURN user, items LIMIT 1
}
WITH marker.build AS build, user, items, CASE
  WHEN user IS NULL AND $user IS NOT NULL THEN 'There is no such user.'
  WHEN user IS NULL THEN 'Nobody has a current list in the graph. To write one, run: pers store USER'
  WHEN items IS NULL THEN "This user's list is not in the graph, or is out of date. To write it, run: pers store -- '"
    + replace(user.id, "'", "'\\''") + "'"
END AS note
// End of the shared part.
WITH build, user, note, [item IN items WHERE $place IS NULL OR endNode(item).id = toString($place)][0] AS item
WITH build, user, item, endNode(item) AS place, coalesce(note, CASE WHEN item IS NULL
  THEN 'That place is not on the list. To see why, run: pers explain USER PLACE' END) AS note
OPTIONAL MATCH (place)-[claim:KNOWN_FOR|PRAISED_FOR {build: build}]->(subject)
WHERE subject.text = item.quoted_term
  OR (item.quoted_term IS NULL AND subject.name = coalesce(item.aspect, item.quoted_aspect))
OPTIONAL MATCH proof = (:Review {id: claim.quote_review})-[:REVIEWS]->(place)
OPTIONAL MATCH (place)-[known:KNOWN_FOR {build: build, aspect: item.aspect}]->(aspect)
OPTIONAL MATCH (place)-[praised:PRAISED_FOR {build: build, text: item.highlight}]->(highlight)
// With no node to draw, Browser shows the note.
RETURN coalesce(user.id, $user) AS user, user.name AS user_name, note, item.reason AS reason, claim.quote AS quote,
  startNode(item) AS person, item AS recommended, place, known, aspect, claim, subject, proof, praised, highlight,
  COLLECT {
    MATCH path = (user)-[:WROTE]->()-[:REVIEWS]->(:Place {id: item.because}) RETURN path
    UNION
    MATCH path = (user)-[:LIKES|INTERACTED]->(:Place {id: item.because}) RETURN path
  } AS liked
