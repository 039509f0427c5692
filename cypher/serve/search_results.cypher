// include serve/search_filter
WITH place, CASE WHEN $aspect IS NOT NULL THEN [(place)-[known:KNOWN_FOR {aspect: $aspect, praised: true}]->()
  WHERE EXISTS { (:PERS {build: known.build}) } | known][0] END AS known
WHERE $aspect IS NULL OR known IS NOT NULL
// include serve/search_order
