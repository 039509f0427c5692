// Recomputes a claim such as "better than 84% of Mexican places nearby" from the other places' edges.
// Optional: $place. To choose, first run   :param place => 'p7'
MATCH (marker:PERS), (place:Place)-[known:KNOWN_FOR {build: marker.build, praised: true}]->(aspect)
WHERE known.peer_scope IS NOT NULL AND ($place IS NULL AND coalesce(place.open, true) OR place.id = toString($place))
WITH place, known, aspect LIMIT 10
MATCH (other:Place)-[theirs:KNOWN_FOR {build: known.build}]->(aspect)
WHERE other <> place AND theirs.reviewers >= 5  // the setting aspects.peers.min_reviewers
  AND (known.peer_category IS NULL OR known.peer_category IN other.categories)
  AND CASE known.peer_scope
    WHEN 'city' THEN other.source = place.source AND other.city = place.city
    WHEN 'source' THEN other.source = place.source AND other.city IS NULL
    ELSE point.distance(other.location, place.location) <= 1000 * toFloat(split(known.peer_scope, ' ')[0]) END
RETURN place.id AS id, place.name AS place, known.reason AS reason, known.peers AS peers_claimed, count(other) AS peers,
  known.beaten AS beaten_claimed, count(CASE WHEN theirs.score < known.score THEN 1 END) AS beaten
