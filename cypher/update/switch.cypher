MATCH (marker:PERS {build: $build})
SET marker.version = $version
WITH marker
// include changes/outdate_lists
CALL () { MATCH (term:Term {derived: true}) WHERE NOT (term)--() DELETE term }
RETURN marker.version
