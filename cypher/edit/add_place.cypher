OPTIONAL MATCH (stored:Place {id: $id})
CALL (stored) {
  WITH stored WHERE stored IS NULL
  CREATE (place:Place {id: $id, source: $source, open: true})
  SET place += $facts
  FOREACH (name IN place.categories |
    MERGE (category:Category {name: name})
    CREATE (place)-[:IN_CATEGORY]->(category))
}
RETURN stored IS NULL, all(key IN keys($facts) WHERE coalesce(stored[key] = $facts[key], $facts[key] IS NULL))
