// A user's list as a table, with each place's highlight, reason and quote.
// Optional: $user. To choose, first run   :param user => 'u1'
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
UNWIND coalesce(items, [null]) AS item
WITH build, user, note, item, endNode(item) AS place
OPTIONAL MATCH (place)-[proof:KNOWN_FOR|PRAISED_FOR {build: build}]->(subject)
WHERE subject.text = item.quoted_term
  OR (item.quoted_term IS NULL AND subject.name = coalesce(item.aspect, item.quoted_aspect))
RETURN coalesce(user.id, $user) AS user, user.name AS user_name, note, item.rank AS rank, place.name AS place,
  item.highlight AS highlight, item.reason AS reason, proof.quote AS quote, item.because_name AS because_you_liked
ORDER BY rank
