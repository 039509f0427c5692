// How many reviews and tips each of these places and users has. Neo4j keeps these counts.
RETURN
  COLLECT {
    UNWIND $places AS id
    MATCH (place:Place {id: id})
    RETURN [id, COUNT { (place)<-[:REVIEWS]-() } + COUNT { (place)<-[:TIP_FOR]-() }]
  },
  COLLECT { UNWIND $users AS id MATCH (user:User {id: id}) RETURN [id, COUNT { (user)-[:WROTE]->() }] }
