// Edges are changed in place, so that a request reading them meanwhile finds none missing.
UNWIND $places AS entry
MATCH (place:Place {id: entry[0]})
CALL (place, entry) {
  MATCH (place)-[edge:KNOWN_FOR {build: $build}]->() WHERE NOT edge.aspect IN [claim IN entry[1] | claim.aspect]
  DELETE edge
}
UNWIND entry[1] AS claim
MATCH (aspect:Aspect {name: claim.aspect})
MERGE (place)-[edge:KNOWN_FOR {build: $build}]->(aspect)
SET edge += claim, edge.revised = true
