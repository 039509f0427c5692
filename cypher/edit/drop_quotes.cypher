// Forgets the quotes of `review` at `place`, in every build, also one that is not served yet.
FOREACH (claim IN [(place)-[edge:KNOWN_FOR|PRAISED_FOR|FAULTED_FOR]->()
    WHERE edge.quote_review = review.id OR review.id IN edge.quote_reviews | edge] |
  SET claim.quote_reviews = [other IN claim.quote_reviews WHERE other <> review.id]
  FOREACH (_ IN CASE WHEN claim.quote_review = review.id THEN [1] ELSE [] END |
    REMOVE claim.quote, claim.quote_review, claim.quote_date, claim.quote_stars
    FOREACH (summary IN [(place)-[edge:SUMMARISED_IN]->() | edge] | DELETE summary)))
FOREACH (quote IN [(review)<-[edge:QUOTES]-(place) | edge] | DELETE quote)
// The index of wishes still holds the review. A request sees from this count that it must look again.
SET place.withdrawals = coalesce(place.withdrawals, 0) + 1
