UNWIND $rows AS row
MERGE (place:Place {id: row.id})
ON CREATE SET place.source = $source, place.open = true
WITH row, place
CALL (row, place) {
  // Another source's place is filled in only while it is no more than an id.
  WITH row, place WHERE place.source = $source OR (place.name IS NULL AND place.categories IS NULL)
  SET place.name = coalesce(row.name, place.name),
      place.location = coalesce(point({latitude: row.latitude, longitude: row.longitude}), place.location),
      place.address = coalesce(row.address, place.address),
      place.city = coalesce(row.city, place.city),
      place.state = coalesce(row.state, place.state),
      place.open = coalesce(row.open, place.open),
      place.stars = coalesce(row.stars, place.stars),
      place.price = coalesce(row.price, place.price),
      place.hours = coalesce(row.hours, place.hours),
      place.attributes = coalesce(row.attributes, place.attributes),
      place.checkins = coalesce(row.checkins, place.checkins)
  WITH row, place WHERE row.categories <> coalesce(place.categories, [])
  SET place.categories = CASE WHEN size(row.categories) > 0 THEN row.categories END
  FOREACH (old IN [(place)-[edge:IN_CATEGORY]->() | edge] | DELETE old)
  FOREACH (name IN row.categories | MERGE (category:Category {name: name}) CREATE (place)-[:IN_CATEGORY]->(category))
}
RETURN count(*)
