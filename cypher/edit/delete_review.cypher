MATCH (review:Review {id: $id})-[:REVIEWS]->(place)
// include edit/drop_quotes
DETACH DELETE review
MERGE (:Erased {key: $key})
