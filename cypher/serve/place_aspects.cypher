MATCH (marker:PERS)
MATCH (place:Place)-[known:KNOWN_FOR {build: marker.build}]->(aspect)
RETURN place.id AS place_id, aspect.name AS aspect, known.score AS score, known.positive AS positive,
  known.negative AS negative, known.lift AS lift, known.stands_out AS stands_out, known.percentile AS percentile,
  known.reason AS reason, known.quote AS quote, known.quote_review AS review_id, place.name AS name
ORDER BY place_id, aspect
