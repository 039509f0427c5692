// The places that a search has chosen, in their order.
UNWIND range(0, size($ids) - 1) AS position
MATCH (place:Place {id: $ids[position]})
WITH place, point.distance(place.location, $point) / 1000 AS km, null AS known ORDER BY position
// include serve/search_results
