MATCH (marker:PERS), (build:Build {id: $id})
SET marker.build = $id, marker.version = null, marker.building = null, marker.current_at = build.started.epochMillis,
  build.finished = datetime()
RETURN build.id
