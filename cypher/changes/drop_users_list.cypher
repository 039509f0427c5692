// The new revision also outdates a list that is being made from what the user was before.
MATCH (user:User {id: $user})
SET user.revision = coalesce(user.revision, 0) + 1
WITH [user] AS authors
// include load/drop_lists
