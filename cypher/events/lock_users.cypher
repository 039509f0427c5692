// Setting a property takes the user's lock, which is the only one that events wait for by design.
// The answer is false if a user was deleted during that wait.
UNWIND $users AS id
MERGE (user:User {id: id}) ON CREATE SET user.source = $source
SET user.revision = coalesce(user.revision, 0)
WITH count(*) AS locked
RETURN COUNT { MATCH (user:User) WHERE user.id IN $users } = locked
