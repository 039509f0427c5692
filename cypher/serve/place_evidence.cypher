// What a list shows of `place`. Its evidence in `build` is the build's summary, which is several times quicker to
// read, until a change to the place deletes that.
[[place.id, place.name, place.address, place.city, place.location.latitude, place.location.longitude,
    coalesce(place.categories, []), toFloat(coalesce(place.review_stars, place.stars)), toFloat(place.price),
    CASE WHEN place.main_category IN place.categories THEN place.main_category ELSE place.categories[0] END],
  coalesce(place.open, true),
  CASE WHEN build IS NULL THEN [] ELSE coalesce(
    [(place)-[summary:SUMMARISED_IN]->() WHERE summary.build = build | summary.evidence][0],
    [(place)-[known:KNOWN_FOR]->() WHERE known.build = build | properties(known)]
  ) END,
  CASE WHEN build IS NULL THEN [] ELSE coalesce(
    [(place)-[summary:SUMMARISED_IN]->() WHERE summary.build = build | summary.highlights][0],
    [(place)-[claim:PRAISED_FOR|FAULTED_FOR]->() WHERE claim.build = build | properties(claim)]
  ) END]
