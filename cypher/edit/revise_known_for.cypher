// A row is a place, its edges' properties, and its summary. Edges are changed in place, so that a request reading them
// meanwhile finds none missing.
MATCH (build:Build {id: $build})
UNWIND $rows AS row
MATCH (place:Place {id: row[0]})
CALL (place, row) {
  MATCH (place)-[edge:KNOWN_FOR {build: $build}]->() WHERE NOT edge.aspect IN [claim IN row[1] | claim.aspect]
  DELETE edge
}
MERGE (place)-[summary:SUMMARISED_IN {build: $build}]->(build)
SET summary.evidence = row[2]
WITH place, row
UNWIND row[1] AS claim
MATCH (aspect:Aspect {name: claim.aspect})
MERGE (place)-[edge:KNOWN_FOR {build: $build}]->(aspect)
SET edge += claim
