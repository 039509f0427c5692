// Users to try: those whose id or name matches, most active first. Only the first few thousand are weighed.
CALL () {
  MATCH (user:User {id: $text}) RETURN user
  UNION
  UNWIND $starts AS start
  MATCH (user:User) WHERE user.name STARTS WITH start AND toLower(user.name) STARTS WITH toLower($text) RETURN user
  UNION
  WITH $text AS text WHERE text = '' MATCH (user:User) RETURN user
}
WITH user WHERE user.source IS NOT NULL
WITH user LIMIT 5000
RETURN user.id, COUNT { (user)-[:WROTE]->() } AS written ORDER BY written DESC, user.id LIMIT $n
