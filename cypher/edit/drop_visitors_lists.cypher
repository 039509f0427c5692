// The stored lists of those who reviewed `place`, went there or like it may name it, after "Because you liked".
WITH place, COLLECT {
  MATCH (author)-[:WROTE]->()-[:REVIEWS]->(place) RETURN author
  UNION
  MATCH (author)-[:INTERACTED|LIKES]->(place) RETURN author
} AS authors
// include load/drop_lists
