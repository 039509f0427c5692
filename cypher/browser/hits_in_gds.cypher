// Runs HITS in GDS on the graph of one user's places and the aspects that they are linked to. The top hub is the first
// group of core_groups.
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
OPTIONAL CALL (items) {
  WITH items, randomUUID() AS name
  UNWIND items AS item
  MATCH (aspect:Aspect) WHERE aspect.name IN item.by_core  // The cores hold every link.
  WITH gds.graph.project(name, aspect, endNode(item)) AS projected
  WHERE projected.graphName IS NOT NULL  // With no links, there is no projection.
  CALL gds.hits.stream(projected.graphName, {hitsIterations: 33}) YIELD nodeId, values
  WITH projected, collect({name: gds.util.asNode(nodeId).name, hub: values.hub, authority: values.auth}) AS scores
  CALL gds.graph.drop(projected.graphName) YIELD graphName
  UNWIND scores AS score
  RETURN score
}
RETURN coalesce(user.id, $user) AS user, user.name AS user_name,
  coalesce(note, CASE WHEN score IS NULL THEN 'No place on this list is linked to an aspect.' END) AS note,
  score.name AS name, round(score.hub, 3) AS hub, round(score.authority, 3) AS authority
ORDER BY round(score.hub, 8) DESC, round(score.authority, 8) DESC, name
