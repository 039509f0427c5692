MATCH (user:PERSActive) RETURN collect([user.id, user.revision])
