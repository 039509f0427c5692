// The index finds a review by its node's number, since it must hold no id that an erasure would leave behind.
UNWIND range(0, size($ids) - 1) AS i
MATCH (review:Review {id: $ids[i]})
RETURN collect(i), collect(id(review))
