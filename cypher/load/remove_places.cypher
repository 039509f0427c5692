MATCH (place:Place) WHERE elementId(place) IN $nodes AND place.source = $source
  AND NOT EXISTS { (place)<-[:REVIEWS|TIP_FOR]-() }
// A list with a place missing is no longer the ranker's answer, so all of it goes.
WITH collect(place) AS gone
WITH gone, COLLECT { UNWIND gone AS place MATCH (user)-[:RECOMMENDED|LIKES]->(place) RETURN DISTINCT user } AS authors
// include load/drop_lists
FOREACH (place IN gone | DETACH DELETE place)
RETURN size(gone)
