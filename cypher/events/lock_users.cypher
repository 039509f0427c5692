// Setting a property takes the user's lock, which is the only one that events wait for by design.
UNWIND $users AS id
MERGE (user:User {id: id}) ON CREATE SET user.source = $source
SET user.revision = coalesce(user.revision, 0)
