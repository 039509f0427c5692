// A row is a place, its edges' properties, and the same as JSON. Edges are changed in place, so that a request that
// reads them during a write finds none missing.
UNWIND $rows AS row
MATCH (place:Place {id: row[0]})
CALL (place, row) {
  MATCH (place)-[edge:PRAISED_FOR|FAULTED_FOR {build: $build}]->()
  WHERE none(claim IN row[1] WHERE claim.text = edge.text AND claim.praised = edge.praised)
  DELETE edge
}
CALL (place, row) {
  MATCH (place)-[summary:SUMMARISED_IN {build: $build}]->()
  SET summary.highlights = row[2]
}
UNWIND row[1] AS claim
MERGE (term:Term {text: claim.text}) ON CREATE SET term.derived = true
FOREACH (_ IN CASE WHEN claim.praised THEN [1] ELSE [] END |
  MERGE (place)-[edge:PRAISED_FOR {build: $build}]->(term)
  SET edge += claim)
FOREACH (_ IN CASE WHEN claim.praised THEN [] ELSE [1] END |
  MERGE (place)-[edge:FAULTED_FOR {build: $build}]->(term)
  SET edge += claim)
