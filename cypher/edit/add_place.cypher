OPTIONAL MATCH (stored:Place {id: $id})
CALL (stored) {
  WITH stored WHERE stored IS NULL
  CREATE (place:Place {id: $id, source: $source, open: true})
  SET place += $facts
  WITH place
  // include edit/link_categories
}
RETURN stored IS NULL, all(key IN keys($facts) WHERE coalesce(stored[key] = $facts[key], $facts[key] IS NULL))
