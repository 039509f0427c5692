MATCH (marker:PERS) RETURN marker.build
