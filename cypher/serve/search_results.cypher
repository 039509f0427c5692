// include serve/search_filter
MATCH (marker:PERS)
WITH place, CASE WHEN $aspect IS NOT NULL THEN
  [(place)-[known:KNOWN_FOR {build: marker.build, aspect: $aspect, praised: true}]->() | known][0] END AS known
WHERE $aspect IS NULL OR known IS NOT NULL
// include serve/search_order
