MATCH (marker:PERS)
WITH marker.build AS build, coalesce(marker.version, marker.build) AS version, coalesce(marker.epoch, 0) AS epoch
// A stored list knows nothing of stated tastes, or of an event that came while it was being made.
MATCH (user:User {id: $id}) WHERE coalesce(user.cares, []) = []
WITH build, version, epoch, user, coalesce(user.revision, 0) AS revision
RETURN version,
  // include serve/tastes
  ,
  // include serve/praised
  ,
  [(user)-[edge:RECOMMENDED]->(place)
    WHERE edge.build = build AND coalesce(edge.epoch, 0) = epoch AND coalesce(edge.revision, 0) = revision | [
    edge.rank, edge.length, edge.score, edge.distance_km, edge.because, edge.because_name, edge.because_link,
    edge[$groups], edge[$slots],
    // include serve/place_evidence
  ]]
