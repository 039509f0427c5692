MATCH (place:Place) WHERE point.distance(place.location, $point) <= $metres
// include serve/search_results
