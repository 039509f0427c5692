MATCH (user:User) WHERE elementId(user) IN $nodes AND user.source = $source
WITH user, COLLECT { MATCH (user)-[:WROTE]->(written) RETURN min(written.source) }[0] AS heir
CALL (user, heir) {
  // A user who wrote in another source passes to it.
  WITH user, heir WHERE heir IS NOT NULL
  SET user.source = heir
  FOREACH (edge IN [(user)-[friendship:FRIEND_OF]-() | friendship] | DELETE edge)
}
WITH user WHERE heir IS NULL
DETACH DELETE user
RETURN count(*)
