// Runs HITS in GDS on one user's aspect-place graph. The top hub is their primary core.
MATCH (marker:PERS), (user:User)
WHERE EXISTS { (user)-[:RECOMMENDED]->() } // or: WHERE user.id = 'u1'
WITH marker.build AS build, user LIMIT 1
WITH build, user, randomUUID() AS name
MATCH (user)-[:RECOMMENDED {build: build}]->(place)-[:KNOWN_FOR {build: build, stands_out: true}]->(aspect)
WITH gds.graph.project(name, aspect, place) AS projected
CALL gds.hits.stream(projected.graphName, {hitsIterations: 33}) YIELD nodeId, values
WITH projected, collect([gds.util.asNode(nodeId).name, values.hub, values.auth]) AS scores
CALL gds.graph.drop(projected.graphName) YIELD graphName
UNWIND scores AS score
RETURN score[0] AS name, round(score[1], 3) AS hub, round(score[2], 3) AS authority
ORDER BY hub DESC, authority DESC
