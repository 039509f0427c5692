// `edited` names the fields that no load may change again.
MATCH (place:Place {id: $id}) WHERE place.source IS NOT NULL
SET place += $facts,
    place.edited = [field IN coalesce(place.edited, []) WHERE NOT field IN keys($facts)] + keys($facts)
WITH place
CALL (place) {
  WITH place WHERE 'categories' IN keys($facts)
  // include edit/link_categories
}
RETURN place.id
