MATCH (marker:PERS) RETURN coalesce(marker.change_keys, []), coalesce(marker.changed_places, [])
