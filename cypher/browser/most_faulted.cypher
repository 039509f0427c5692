// The open places where reviewers complain most, and of what.
MATCH (marker:PERS), (place:Place)-[known:KNOWN_FOR {build: marker.build, faulted: true}]->()
WHERE coalesce(place.open, true)
RETURN place.id AS id, place.name AS place, known.reason AS complaint, known.quote AS quote
ORDER BY known.score, id LIMIT 20
