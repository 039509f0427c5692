// Recomputes a claim such as "better than 84% of Mexican places nearby" from the other places' edges.
MATCH (marker:PERS), (place:Place)-[known:KNOWN_FOR {build: marker.build, praised: true}]->(aspect)
WHERE known.peer_scope IS NOT NULL // AND place.id = 'p7'
WITH place, known, aspect LIMIT 10
MATCH (other:Place)-[theirs:KNOWN_FOR {build: known.build}]->(aspect)
WHERE other <> place AND theirs.reviewers >= 5
  AND (known.peer_category IS NULL OR known.peer_category IN other.categories)
  AND CASE known.peer_scope
    WHEN 'city' THEN other.source = place.source AND other.city = place.city
    WHEN 'source' THEN other.source = place.source AND other.city IS NULL
    ELSE point.distance(other.location, place.location) <= 10000 END
RETURN place.id AS id, known.reason AS reason, known.peers AS peers_claimed, count(other) AS peers,
  known.beaten AS beaten_claimed, count(CASE WHEN theirs.score < known.score THEN 1 END) AS beaten
