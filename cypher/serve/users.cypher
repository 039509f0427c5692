// Users to try: those whose id or name matches, most active first. With no text, only the first few thousand are weighed.
MATCH (user:User) WHERE user.source IS NOT NULL
  AND ($text = '' OR user.id = $text OR toLower(user.name) STARTS WITH toLower($text))
WITH user LIMIT 5000
RETURN user.id, COUNT { (user)-[:WROTE]->() } AS written ORDER BY written DESC, user.id LIMIT $n
