// A row for each place and kind of event of `user`. Of the kinds that come in floods, only the latest are read.
COLLECT {
  MATCH (user)-[edge:INTERACTED]->(place) WHERE NOT edge.kind IN $floods AND edge.undone IS NULL
  RETURN [place.id, edge.kind, edge.latest / $day]
} + COLLECT {
  MATCH (user)-[edge:INTERACTED]->(place) WHERE edge.kind IN $floods
  WITH edge, place ORDER BY coalesce(edge.latest, 0) DESC, place.id, edge.kind LIMIT $mostOfFloods
  RETURN [place.id, edge.kind, edge.latest / $day]
}
