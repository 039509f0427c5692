// One row a review, so that one deleted meanwhile is left out whole.
UNWIND range(0, size($ids) - 1) AS i
MATCH (review:Review {id: $ids[i]}) WHERE review.reader = $reader
WITH [i, review.phrases, review.phrase_facts] AS found
WHERE size(found[1]) = size(found[2])
RETURN collect(found)
