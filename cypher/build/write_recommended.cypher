// Returns 0 if the build has been cleared away.
MATCH (build:Build {id: $build})
CALL () {
  UNWIND $rows AS row
  MATCH (user:User {id: row[0]})
  SET user.revision = user.revision  // The lock, so that two requests cannot each leave a list.
  FOREACH (old IN [(user)-[edge:RECOMMENDED {build: $build}]->() | edge] | DELETE old)
  WITH user, row
  UNWIND row[1] AS entry
  MATCH (place:Place {id: entry[0]})
  CREATE (user)-[edge:RECOMMENDED]->(place)
  SET edge = entry[1], edge.build = $build, edge.revision = $revisions[row[0]], edge.epoch = $epoch,
    edge.place_revision = place.revision  // Neo4j Browser tells by it that the reason may have changed.
}
RETURN count(build)
