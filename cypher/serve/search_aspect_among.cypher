MATCH (marker:PERS)
UNWIND $ids AS id
MATCH (place:Place {id: id})
WITH place, [(place)-[edge:KNOWN_FOR]->() WHERE edge.aspect = $aspect AND edge.praised AND edge.build = marker.build
  | edge][0] AS known
WHERE known IS NOT NULL
// include serve/search_order
