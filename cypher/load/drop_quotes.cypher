// `gone` holds reviews or tips whose text may no longer be quoted for their place.
CALL (gone) {
  UNWIND gone AS written
  MATCH (written)-[:REVIEWS|TIP_FOR]->(place)
  WITH place, collect(written.id) AS ids
  MATCH (place)-[known:KNOWN_FOR]->() WHERE known.quote_review IN ids
  REMOVE known.quote, known.quote_review
}
