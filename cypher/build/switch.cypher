MATCH (marker:PERS), (build:Build {id: $id})
SET marker.build = $id, marker.building = null, build.finished = datetime()
RETURN build.id
