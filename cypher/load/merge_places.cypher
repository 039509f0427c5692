UNWIND $rows AS row
WITH row, EXISTS { (:Place {id: row.id}) } AS was_stored
MERGE (place:Place {id: row.id})
ON CREATE SET place.source = $source, place.open = true
WITH place, was_stored, row {.name, .address, .city, .state, .open, .stars, .price, .hours, .attributes, .checkins,
  .categories, location: point({latitude: row.latitude, longitude: row.longitude})} AS facts
// Another source's place is filled in only while it is no more than an id. Null leaves a stored value alone.
WITH place, was_stored, facts, [field IN keys(facts)
  WHERE (place.source = $source OR (place.name IS NULL AND place.categories IS NULL))
    AND NOT field IN coalesce(place.edited, []) AND facts[field] <> coalesce(place[field], [])] AS changed
CALL (place, facts, changed) {
  FOREACH (field IN changed | SET place[field] = nullIf(facts[field], []))
  WITH place WHERE 'categories' IN changed
  // include edit/link_categories
}
WITH count(*) AS taken, count(CASE WHEN was_stored AND changed <> [] THEN 1 END) AS changed,
  collect(CASE WHEN NOT was_stored OR changed <> [] THEN place END) AS touched
// include changes/mark_nodes
RETURN taken, changed
