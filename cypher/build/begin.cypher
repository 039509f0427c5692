// From here on, writes mark what they change, for this build to replay.
MATCH (marker:PERS)
SET marker.building = $id
CREATE (:Build {id: $id, derived: true, started: datetime()})
WITH marker
MATCH (changed:PERSChanged)
REMOVE changed:PERSChanged
