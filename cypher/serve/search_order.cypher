// Orders and returns `place` by the score on the edge `known`, then by distance, then by how often it is reviewed.
WITH place, known, point.distance(place.location, $point) / 1000 AS km, COUNT { (place)<-[:REVIEWS]-() } AS reviews
// The aspect is the same in every row. Naming it lets the index give the order.
ORDER BY known.aspect DESC, known.score DESC, km, reviews DESC, place.id SKIP $offset LIMIT $n
// include serve/search_results
