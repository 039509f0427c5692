// Makes the edges of `place` agree with its list of categories.
FOREACH (old IN [(place)-[edge:IN_CATEGORY]->() | edge] | DELETE old)
FOREACH (name IN place.categories |
  MERGE (category:Category {name: name}) ON CREATE SET category.derived = true
  CREATE (place)-[:IN_CATEGORY]->(category))
