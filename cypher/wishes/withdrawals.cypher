// For each place: how often one of its reviews has been erased, reworded or blocked, and how many it has.
UNWIND range(0, size($ids) - 1) AS i
MATCH (place:Place {id: $ids[i]})
RETURN collect(i), collect(coalesce(place.withdrawals, 0)), collect(COUNT { (place)<-[:REVIEWS]-() })
