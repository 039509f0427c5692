MATCH (user:User {id: $id}) WHERE user.source IS NOT NULL
RETURN [user.source] + coalesce(user.former_sources, [])
  + COLLECT { MATCH (user)-[event:INTERACTED]->() WHERE event.source <> 'api' RETURN DISTINCT event.source }, COLLECT {
  MATCH (user)-[:WROTE]->(written)-[:REVIEWS|TIP_FOR]->(place) WHERE written.source IS NOT NULL
  RETURN
  // include erase/written
}
