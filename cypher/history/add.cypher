MATCH (marker:PERS)
SET marker.unloads = coalesce(marker.unloads, 0) + $unloads, marker.turnover = coalesce(marker.turnover, 0) + $turnover
