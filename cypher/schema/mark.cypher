// `indexed` is set last, so a run that was killed before this point is finished by the next.
MERGE (marker:PERS {name: 'PERS'})
SET marker.format = coalesce(marker.format, $format), marker.indexed = true
