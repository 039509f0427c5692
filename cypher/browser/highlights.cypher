// The ten open places with the strongest highlights, and all that they are praised and faulted for.
MATCH (marker:PERS), (place:Place)-[best:PRAISED_FOR {build: marker.build}]->() WHERE coalesce(place.open, true)
WITH marker, place, max(best.strength) AS strength ORDER BY strength DESC, place.id LIMIT 10
MATCH path = (place)-[:PRAISED_FOR|FAULTED_FOR {build: marker.build}]->(:Term)
RETURN path
