MATCH (marker:PERS)
MATCH (place:Place {id: $id}) WHERE place.source IS NOT NULL
WITH marker, place, marker.build AS build
RETURN
  // include serve/place_evidence
  AS found, place.state AS state, place.hours AS hours, place.attributes AS attributes, place.checkins AS checkins,
  COUNT { (place)<-[:REVIEWS]-() } AS reviews,
  [(place)-[:IN_CLUSTER {build: marker.build}]->(cluster) | cluster.id][0] AS cluster,
  [(place)-[known:KNOWN_FOR {build: marker.build}]->() | properties(known)] AS evidence,
  marker.build AS build
