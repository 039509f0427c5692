MATCH (user:User {source: $source}) WHERE user.awaited_friends IS NOT NULL
RETURN user.id, user.awaited_friends
