MATCH (place:Place) WHERE place.source IS NOT NULL
RETURN place.id, place.name, place.source, place.city, place.state, place.location.latitude, place.location.longitude,
  coalesce(place.open, true), place.checkins, toFloat(place.price), coalesce(place.categories, [])
