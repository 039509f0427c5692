// In every build, also one that is not served yet.
CALL (review, place) {
  MATCH (place)-[known:KNOWN_FOR {quote_review: review.id}]->()
  REMOVE known.quote, known.quote_review
}
