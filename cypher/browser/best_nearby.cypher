// The best open places for an aspect within 5 km of a point.
MATCH (marker:PERS), (centre:Place) WHERE centre.location IS NOT NULL
WITH marker.build AS build, 'service' AS aspect, centre.location AS here // or: point({latitude: 36.1, longitude: -115.2})
LIMIT 1
MATCH (place:Place)-[known:KNOWN_FOR {build: build, aspect: aspect, praised: true}]->()
WHERE place.open AND point.distance(place.location, here) <= 5000
RETURN place.name AS place, round(point.distance(place.location, here) / 1000, 1) AS km, known.reason AS reason,
  known.quote AS quote
ORDER BY known.score DESC LIMIT 10
