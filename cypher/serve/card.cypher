// What a list shows of `place`, with the evidence of `build`.
[place.id, place.name, place.address, place.city, place.location.latitude, place.location.longitude,
  coalesce(place.categories, []), place.stars, place.price, coalesce(place.open, true),
  [(place)-[known:KNOWN_FOR]->() WHERE known.build = build | properties(known)]]
