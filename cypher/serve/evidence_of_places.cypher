WITH CASE WHEN $evidence THEN $build END AS build
WITH COLLECT {
  UNWIND $ids AS id
  MATCH (place:Place {id: id}) WHERE place.source IS NOT NULL
  RETURN
  // include serve/place_evidence
} AS places
// Read last: if the pointer still names the version, none of its edges had gone or been updated.
MATCH (marker:PERS)
RETURN places, coalesce($build = marker.building, false)
  OR ($build = marker.build AND coalesce($version = coalesce(marker.version, marker.build), true))
