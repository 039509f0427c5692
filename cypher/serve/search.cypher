MATCH (place:Place)
// include serve/search_results
