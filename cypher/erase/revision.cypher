// Each change to what a user wrote or did raises their revision, but only once something is built. An unload raises
// the epoch instead.
MATCH (marker:PERS)
OPTIONAL MATCH (user:User {id: $id})
RETURN CASE WHEN marker.build IS NOT NULL AND user IS NOT NULL
  THEN [coalesce(user.revision, 0), coalesce(marker.epoch, 0)] END
