// What a list shows of `place`. Its evidence in `build` is the build's summary, which is several times quicker to
// read, until a change to the place deletes that.
[[place.id, place.name, place.address, place.city, place.location.latitude, place.location.longitude,
    coalesce(place.categories, []), toFloat(place.stars), toFloat(place.price)],
  coalesce(place.open, true),
  CASE WHEN build IS NULL THEN [] ELSE coalesce(
    [(place)-[summary:SUMMARISED_IN]->() WHERE summary.build = build | summary.evidence][0],
    [(place)-[known:KNOWN_FOR]->() WHERE known.build = build | properties(known)]
  ) END]
