MATCH (marker:PERS)
MATCH (build:Build {id: marker.build})
RETURN timestamp() AS now, coalesce(marker.version, marker.build) AS version,
  coalesce(marker.current_at, build.started.epochMillis) AS current_at, build.started.epochMillis AS built_at,
  marker.building IS NOT NULL AS building,
  COUNT { (:PERSChanged) } + COUNT { (:PERSActive) } AS marked,
  coalesce(build.reviews_then, 0) AS reviews_then,
  coalesce(marker.turnover, 0) - coalesce(build.turnover_then, 0) AS turnover
