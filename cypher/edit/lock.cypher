// Every write, update and switch of builds takes this lock first, so each sees the others whole.
MATCH (marker:PERS)
SET marker.writes = coalesce(marker.writes, 0) + 1
RETURN coalesce(marker.version, marker.build)
