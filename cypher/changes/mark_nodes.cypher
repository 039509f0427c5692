// Marks the places and users in `touched` for the next update, or for a build that is under way. Before the first
// build there is nothing to bring up to date. A revision starts at the count of writes, so that a node that is erased
// and made again does not repeat one.
CALL (touched) {
  MATCH (marker:PERS) WHERE coalesce(marker.build, marker.building) IS NOT NULL
  UNWIND touched AS node
  WITH DISTINCT marker, node WHERE node IS NOT NULL
  SET node:PERSChanged, node.revision = coalesce(node.revision + 1, marker.writes)
}
