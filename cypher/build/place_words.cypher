UNWIND range(0, size($ids) - 1) AS i
OPTIONAL MATCH (place:Place {id: $ids[i]})
RETURN i, place.name, place.city, coalesce(place.categories, [])
