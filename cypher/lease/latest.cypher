MATCH (marker:PERS) RETURN coalesce(max(marker.lease), 0)
