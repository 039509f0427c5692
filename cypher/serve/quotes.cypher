// The checked quotes of some places, each claim's best first.
WITH COLLECT { MATCH (blocked:BlockedQuote) RETURN blocked.review } AS blocked
UNWIND $places AS id
MATCH (:Place {id: id})-[quote:QUOTES {build: $build, about: $about}]->(review) WHERE NOT review.id IN blocked
WITH id, quote, review ORDER BY quote.rank
RETURN id, quote.subject, quote.praise,
  {review_id: review.id, text: quote.text, date: toString(review.date), stars: toFloat(review.stars)}
