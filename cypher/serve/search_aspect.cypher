// Open places that are praised for the aspect, best first.
MATCH (place:Place)-[known:KNOWN_FOR {aspect: $aspect, praised: true}]->()
WHERE known.score IS NOT NULL AND EXISTS { (:PERS {build: known.build}) } AND coalesce(place.open, true)
// include serve/search_order
