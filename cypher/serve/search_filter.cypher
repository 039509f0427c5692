WITH * WHERE place.source IS NOT NULL
  AND ($name IS NULL OR toLower(place.name) CONTAINS toLower($name))
  AND ($city IS NULL OR toLower(place.city) = toLower($city))
  AND ($category IS NULL OR any(category IN place.categories WHERE toLower(category) = toLower($category)))
  AND ($closed OR coalesce(place.open, true))
