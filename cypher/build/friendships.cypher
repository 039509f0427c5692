UNWIND range(0, size($ids) - 1) AS i
MATCH (user:User {id: $ids[i]})-[:FRIEND_OF]->(friend) WHERE user.source IS NOT NULL
RETURN collect(i), collect(coalesce(friend.id, ''))
