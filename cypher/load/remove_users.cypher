MATCH (user:User) WHERE elementId(user) IN $nodes AND user.source = $source
SET user.revision = user.revision  // The lock, so that no event arrives unseen.
WITH user
WITH user, coalesce(
  COLLECT { MATCH (user)-[:WROTE]->(written) RETURN min(written.source) }[0],
  COLLECT { MATCH (user)-[event:INTERACTED]->() RETURN min(event.source) }[0],
  CASE WHEN user.cares IS NOT NULL THEN 'api' END) AS heir
CALL (user, heir) {
  // A user who wrote or did something in another source passes to it. A write gives no name, so it keeps none.
  WITH user, heir WHERE heir IS NOT NULL
  SET user.source = heir, user.former_sources = coalesce(user.former_sources, []) + $source,
      user.name = CASE WHEN heir <> 'api' THEN user.name END
  FOREACH (edge IN [(user)-[friendship:FRIEND_OF]-() | friendship] | DELETE edge)
}
WITH user WHERE heir IS NULL
DETACH DELETE user
RETURN count(*)
