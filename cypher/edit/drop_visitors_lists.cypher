// The stored lists of those who reviewed `place` may name it, after "Because you liked".
WITH place, COLLECT { MATCH (author)-[:WROTE]->()-[:REVIEWS]->(place) RETURN DISTINCT author } AS authors
// include load/drop_lists
