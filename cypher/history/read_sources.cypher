MATCH (marker:PERS) RETURN coalesce(marker.sources, '{}')
