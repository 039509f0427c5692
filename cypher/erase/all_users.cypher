MATCH (user:User) WHERE user.source IS NOT NULL RETURN user.id, user.source
