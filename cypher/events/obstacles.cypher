// The places that PERS does not hold, and the users that another program made.
RETURN
  COLLECT {
    UNWIND $places AS id
    OPTIONAL MATCH (place:Place {id: id})
    WITH id, place WHERE place.source IS NULL
    RETURN id
  },
  COLLECT { MATCH (user:User) WHERE user.id IN $users AND user.source IS NULL RETURN user.id }
