// A user's list as a graph: each place with its highlight and the aspect of its reason, and what the user cares about.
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
OPTIONAL MATCH (place)-[known:KNOWN_FOR {build: build}]->(aspect)
WHERE aspect.name = coalesce(item.aspect, item.quoted_aspect)
OPTIONAL MATCH (place)-[praised:PRAISED_FOR {build: build, text: item.highlight}]->(highlight)
OPTIONAL MATCH (user)-[cares:CARES_ABOUT {build: build}]->(aspect) WHERE cares.lift >= 1
// With no node to draw, Browser shows the note.
RETURN coalesce(user.id, $user) AS user, user.name AS user_name, note, startNode(item) AS person, item AS recommended, place,
  known, aspect, praised, highlight, cares, item.reason AS reason
ORDER BY item.rank
