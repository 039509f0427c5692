// The best open places for an aspect within 5 km of a point. By default, service around a place that is praised for it.
// Optional: $aspect, $lat, $lon. To choose, first run   :param {aspect: 'price', lat: 36.1, lon: -115.2}
MATCH (marker:PERS)
WITH marker.build AS build, coalesce($aspect, COLLECT {
  MATCH (aspect:Aspect) WHERE EXISTS { (aspect)<-[:KNOWN_FOR {build: marker.build, praised: true}]-() }
  RETURN aspect.name ORDER BY aspect.name <> 'service', aspect.name
}[0]) AS aspect
WITH build, aspect, coalesce(point({latitude: toFloat($lat), longitude: toFloat($lon)}), COLLECT {
  MATCH (centre:Place)-[:KNOWN_FOR {build: build, aspect: aspect, praised: true}]->()
  WHERE centre.location IS NOT NULL AND coalesce(centre.open, true)
  RETURN centre.location LIMIT 1
}[0]) AS here
MATCH (place:Place)-[known:KNOWN_FOR {build: build, aspect: aspect, praised: true}]->()
WITH aspect, here, place, known, point.distance(place.location, here) / 1000 AS km
WHERE km <= 5 AND coalesce(place.open, true)
RETURN aspect, here.latitude AS lat, here.longitude AS lon, place.id AS id, place.name AS place,
  round(km, 2) AS km, known.reason AS reason, known.quote AS quote
ORDER BY known.score DESC, km, id LIMIT 10
