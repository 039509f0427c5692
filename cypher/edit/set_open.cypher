MATCH (place:Place {id: $id}) WHERE place.source IS NOT NULL
SET place.open = $open
RETURN place.id
