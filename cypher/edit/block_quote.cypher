MERGE (:BlockedQuote {review: $id})
WITH *
MATCH (review:Review {id: $id})-[:REVIEWS]->(place)
// include edit/drop_quotes
