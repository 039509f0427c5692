MATCH (user:User) WHERE user.source IS NOT NULL AND EXISTS { (user)-[:FRIEND_OF]->() }
RETURN user.id, [(user)-[:FRIEND_OF]->(friend) | friend.id]
