UNWIND $ids AS id
MATCH (user:User {id: id})-[edge:INTERACTED]->(place)
// include events/columns
