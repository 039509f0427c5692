WITH COLLECT { UNWIND $places AS id MATCH (place:Place {id: id}) RETURN place }
  + COLLECT { UNWIND $users AS id MATCH (user:User {id: id}) RETURN user } AS touched
// include changes/mark_nodes
