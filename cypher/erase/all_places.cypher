MATCH (place:Place) WHERE place.source IS NOT NULL RETURN place.id, place.source
