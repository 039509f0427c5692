// `gone` holds reviews or tips whose text may no longer be quoted for their place.
FOREACH (review IN gone | FOREACH (place IN [(review)-[:REVIEWS|TIP_FOR]->(about) | about] |
  // include edit/drop_quotes
))
