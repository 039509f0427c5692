MATCH (marker:PERS) RETURN marker.build, marker.latest_change
