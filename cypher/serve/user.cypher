MATCH (marker:PERS)
WITH marker.build AS build
MATCH (user:User {id: $id}) WHERE user.source IS NOT NULL
RETURN user.name AS name, COUNT { (user)-[:WROTE]->(:Review) } AS reviews,
  // include serve/tastes
  AS tastes, [(user)-[:IN_CLUSTER {build: build}]->(cluster) | cluster.id][0] AS cluster,
  [(user)-[:LIKES]->(place) | place.id] AS likes, coalesce(user.cares, []) AS cares,
  COLLECT {
    MATCH (user)-[edge:INTERACTED]->() WHERE edge.undone IS NULL
    WITH edge.kind AS kind, sum(CASE edge.times WHEN [] THEN 1 ELSE size(edge.times) END) AS times
    RETURN [kind, times] ORDER BY times DESC, kind
  } AS events
