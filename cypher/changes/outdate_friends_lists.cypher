// What a user likes counts in their friends' lists. For a user with very many friends, all lists are outdated instead,
// which is one change.
UNWIND $users AS id
MATCH (user:User {id: id})
WITH user, COUNT { (user)-[:FRIEND_OF]-() } > $most AS hasMany
CALL (user, hasMany) {
  WITH user WHERE NOT hasMany
  MATCH (user)-[:FRIEND_OF]-(friend) WHERE friend.source IS NOT NULL
  SET friend.revision = coalesce(friend.revision, 0) + 1
}
WITH user WHERE hasMany
// include changes/outdate_lists
