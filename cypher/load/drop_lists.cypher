// The stored lists of `authors` no longer follow from their reviews.
CALL (authors) {
  CALL () { MATCH ()-[edge:RECOMMENDED]->() RETURN count(edge) AS stored }
  UNWIND CASE WHEN stored > 0 THEN authors ELSE [] END AS author
  MATCH (author)-[edge:RECOMMENDED]->()
  DELETE edge
}
