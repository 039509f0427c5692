// Whoever connects next creates what is missing.
MATCH (marker:PERS) SET marker.indexed = false
