// The users are locked, so no edge is made twice. MERGE would lock the place too, and hold up all its other events.
UNWIND $rows AS row
MATCH (user:User {id: row[0]})
MATCH (place:Place {id: row[1]})
OPTIONAL MATCH (user)-[edge:INTERACTED {kind: row[2], source: $source}]->(place)
WITH user, place, edge, row, coalesce(edge.times, []) AS known,
  row[4] AND (edge.undone OR coalesce(edge.latest, 0) < $now - $repeat) AS happensNow
WITH user, place, edge, row[2] AS kind, known,
  [time IN row[3] WHERE NOT time IN known] + CASE WHEN happensNow THEN [$now] ELSE [] END AS fresh
WHERE edge IS NULL OR fresh <> []
WITH user, place, edge, kind, known, fresh,
  reduce(latest = edge.latest, time IN fresh | CASE WHEN latest > time THEN latest ELSE time END) AS latest
FOREACH (_ IN CASE WHEN edge IS NULL THEN [1] ELSE [] END |
  CREATE (user)-[:INTERACTED {kind: kind, source: $source, times: fresh, latest: latest}]->(place))
SET edge.undone = CASE WHEN latest = edge.latest THEN edge.undone END, edge.times = known + fresh, edge.latest = latest
WITH sum(CASE WHEN fresh = [] THEN 1 ELSE size(fresh) END) AS stored, collect(DISTINCT user) AS authors
// A build may be making a list from the history before these events. That list's revision will no longer match.
FOREACH (user IN authors | SET user.revision = user.revision + 1)
FOREACH (user IN CASE WHEN EXISTS { (:Build) } THEN authors ELSE [] END | SET user:PERSActive)
WITH stored, authors
// include load/drop_lists
RETURN stored
