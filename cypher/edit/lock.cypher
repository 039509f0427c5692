// Every write and the switch of builds take this lock first, so each sees the others whole.
MATCH (marker:PERS)
SET marker.writes = coalesce(marker.writes, 0) + 1
RETURN marker.build, marker.building IS NOT NULL
