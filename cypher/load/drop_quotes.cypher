// `gone` holds reviews or tips whose text may no longer be quoted for their place.
FOREACH (written IN gone |
  FOREACH (quoted IN [(written)-[:REVIEWS|TIP_FOR]->()-[known:KNOWN_FOR]->() WHERE known.quote_review = written.id | known] |
    REMOVE quoted.quote, quoted.quote_review))
