MATCH (review:Review {id: $id})-[:REVIEWS]->(place)
// include erase/forget_block
// include edit/drop_quotes
WITH review, [(author)-[:WROTE]->(review) | author] AS authors
// include load/drop_lists
DETACH DELETE review
