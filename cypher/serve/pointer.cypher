MATCH (marker:PERS) RETURN coalesce(marker.version, marker.build)
