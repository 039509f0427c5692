// Each aspect with its ten most frequent terms.
MATCH (marker:PERS), (aspect:Aspect)
CALL (marker, aspect) {
  MATCH path = (:Term)-[edge:TERM_OF {build: marker.build}]->(aspect)
  RETURN path ORDER BY edge.count DESC LIMIT 10
}
RETURN path
