MATCH (marker:PERS), (build:Build {derived: true}) WHERE build.id <> coalesce(marker.build, '')
RETURN build.id
