RETURN COLLECT { UNWIND $places AS id MATCH (place:Place {id: id}) RETURN [id, coalesce(place.revision, 0)] },
  COLLECT { UNWIND $users AS id MATCH (user:User {id: id}) RETURN [id, coalesce(user.revision, 0)] }
