WITH place WHERE place.source IS NOT NULL
RETURN [place.id, place.name, place.city, coalesce(place.categories, []), coalesce(place.open, true),
  place.location.latitude, place.location.longitude, toFloat(place.price),
  toFloat(coalesce(place.review_stars, place.stars)), COUNT { (place)<-[:REVIEWS]-() },
  CASE WHEN $detailed THEN place.hours END, CASE WHEN $detailed THEN place.attributes END]
