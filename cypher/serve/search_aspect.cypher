MATCH (place:Place)-[known:KNOWN_FOR {aspect: $aspect, praised: true}]->()
WHERE known.score IS NOT NULL AND EXISTS { (:PERS {build: known.build}) }
// include serve/search_filter
// include serve/search_order
