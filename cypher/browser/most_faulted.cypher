// Where reviewers complain most, and of what.
MATCH (marker:PERS), (place:Place)-[known:KNOWN_FOR {build: marker.build, faulted: true}]->()
RETURN place.name AS place, known.reason AS complaint, known.quote AS quote
ORDER BY known.score LIMIT 20
