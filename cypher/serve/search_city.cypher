UNWIND $starts AS start
MATCH (place:Place) WHERE place.city STARTS WITH start
// include serve/search_results
