// Neo4j reuses the numbers of nodes, so the caller checks that each is still the review that it meant.
UNWIND $nodes AS node
MATCH (review:Review) WHERE id(review) = node AND review.text IS NOT NULL
  AND NOT EXISTS { (:BlockedQuote {review: review.id}) }
RETURN collect({review_id: review.id, text: review.text, date: toString(review.date), stars: toFloat(review.stars)})
