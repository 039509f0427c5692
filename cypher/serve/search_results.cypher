// Filters, orders and returns `place`: by the aspect's score, else by distance, else by how often it is reviewed.
WITH place WHERE place.source IS NOT NULL
  AND ($name IS NULL OR toLower(place.name) CONTAINS toLower($name))
  AND ($city IS NULL OR toLower(place.city) = toLower($city))
  AND ($category IS NULL OR any(category IN place.categories WHERE toLower(category) = toLower($category)))
  AND ($closed OR coalesce(place.open, true))
MATCH (marker:PERS)
WITH place, point.distance(place.location, $point) / 1000 AS km, CASE WHEN $aspect IS NOT NULL THEN
  [(place)-[known:KNOWN_FOR {build: marker.build, aspect: $aspect, praised: true}]->() | known][0] END AS known
WHERE $aspect IS NULL OR known IS NOT NULL
WITH place, km, known, COUNT { (place)<-[:REVIEWS]-() } AS reviews
ORDER BY known.score DESC, km, reviews DESC, place.id SKIP $offset LIMIT $n
WITH place, km, known.reason AS reason, null AS build
RETURN
  // include serve/card
  AS card, round(km, 2) AS km, reason
