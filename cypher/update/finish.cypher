MATCH (marker:PERS) SET marker.current_at = $began
