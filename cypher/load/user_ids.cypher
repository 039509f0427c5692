MATCH (user:User {source: $source}) RETURN user.id
