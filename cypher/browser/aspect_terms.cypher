// Each aspect with its ten most frequent terms.
MATCH (marker:PERS), (aspect:Aspect)
CALL (marker, aspect) {
  MATCH path = (term:Term)-[edge:TERM_OF {build: marker.build}]->(aspect)
  RETURN path ORDER BY edge.count DESC, term.text LIMIT 10
}
RETURN path
