MATCH (marker:PERS) SET marker.sources = $sources
