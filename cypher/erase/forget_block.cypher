// A block names `review` by its id, and an erasure leaves no id behind.
CALL (review) { MATCH (blocked:BlockedQuote {review: review.id}) DELETE blocked }
