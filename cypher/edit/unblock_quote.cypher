MATCH (blocked:BlockedQuote {review: $id})
DELETE blocked
