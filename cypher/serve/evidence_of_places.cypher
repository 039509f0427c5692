WITH CASE WHEN $evidence THEN $build END AS build
WITH COLLECT {
  UNWIND $ids AS id
  MATCH (place:Place {id: id}) WHERE place.source IS NOT NULL
  RETURN
  // include serve/place_evidence
} AS places
// Read last: if the pointer still names the build, none of its edges had gone.
MATCH (marker:PERS)
RETURN places, $build IN [marker.build, marker.building]
