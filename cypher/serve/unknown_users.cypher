UNWIND $ids AS id
OPTIONAL MATCH (user:User {id: id})
WITH id, user WHERE user.source IS NULL
RETURN id
