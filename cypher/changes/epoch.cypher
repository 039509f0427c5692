MATCH (marker:PERS) RETURN coalesce(marker.epoch, 0)
