// A stored list is served only in the epoch in which it was made.
CALL () { MATCH (marker:PERS) SET marker.epoch = coalesce(marker.epoch, 0) + 1 }
