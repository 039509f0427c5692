// Forgets the quotes of `review` at `place`, in every build, also one that is not served yet.
FOREACH (known IN [(place)-[edge:KNOWN_FOR]->() WHERE edge.quote_review = review.id | edge] |
  REMOVE known.quote, known.quote_review
  FOREACH (summary IN [(place)-[edge:SUMMARISED_IN]->() | edge] | DELETE summary))
