// The search starts from whichever has fewer reviews.
MATCH (user:User {id: $user}), (place:Place {id: $place})
RETURN CASE WHEN COUNT { (user)-[:WROTE]->() } < COUNT { (place)<-[:REVIEWS]-() }
  THEN any(about IN [(user)-[:WROTE]->()-[:REVIEWS]->(other) | other] WHERE about = place)
  ELSE any(author IN [(place)<-[:REVIEWS]-()<-[:WROTE]-(other) | other] WHERE author = user) END
