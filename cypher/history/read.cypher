MATCH (marker:PERS)
RETURN coalesce(marker.unloads, 0), coalesce(marker.turnover, 0)
