MATCH (marker:PERS)
WITH marker.build AS build
MATCH (place:Place {id: $id}) WHERE place.source IS NOT NULL
RETURN
  // include serve/card
  AS card, place.state AS state, place.hours AS hours, place.attributes AS attributes, place.checkins AS checkins,
  COUNT { (place)<-[:REVIEWS]-() } AS reviews,
  [(place)-[:IN_CLUSTER {build: build}]->(cluster) | cluster.id][0] AS cluster
