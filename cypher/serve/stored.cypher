MATCH (marker:PERS)
WITH marker.build AS build
MATCH (user:User {id: $id})
RETURN build,
  // include serve/tastes
  ,
  [(user)-[edge:RECOMMENDED]->(place) WHERE edge.build = build | [
    edge.rank, edge.length, edge.score, edge.distance_km, edge.because, edge.because_name, edge.because_link,
    edge[$groups], edge[$slots],
    // include serve/place_evidence
  ]]
