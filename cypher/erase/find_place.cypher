MATCH (place:Place {id: $id}) WHERE place.source IS NOT NULL
RETURN [place.source], COLLECT {
  // Some of its own source's reviews are enough to recognise a copy of that source.
  MATCH (written:Review {source: place.source})-[:REVIEWS]->(place)
  WITH written ORDER BY written.id LIMIT 100
  RETURN
  // include erase/written
}
