UNWIND $rows AS row
MATCH (user:User {id: row.user_id})
MATCH (friend:User {id: row.friend_id})
// With one end in this source, unloading it takes the edge too.
WHERE $source IN [user.source, friend.source]
MERGE (user)-[:FRIEND_OF]-(friend)
RETURN count(*) AS taken, 0 AS changed
