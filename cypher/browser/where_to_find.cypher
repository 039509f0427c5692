// The things that the most open places are praised for, each with the place where the most people praise it.
MATCH (marker:PERS), (place:Place)-[praise:PRAISED_FOR {build: marker.build}]->(term:Term)
WHERE coalesce(place.open, true)
WITH term, place, praise ORDER BY praise.positive DESC, place.id
WITH term, count(*) AS places, head(collect([place, praise])) AS best
RETURN term.text AS thing, places, best[0].id AS id, best[0].name AS place, best[1].positive AS people,
  best[1].quote AS quote
ORDER BY places DESC, thing LIMIT 25
