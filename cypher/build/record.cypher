MATCH (marker:PERS)
MATCH (build:Build {id: coalesce($id, marker.build)})
RETURN build.id AS id, build.files AS files, build.aspects AS aspects, build.linking AS linking,
  build.reader AS reader, build.trained_on AS trained_on
