// The fencing number follows the clock, so that it also exceeds those in a store that is imported or restored later.
OPTIONAL MATCH (marker:PERS)
SET marker.lease = CASE WHEN marker.lease >= timestamp() THEN marker.lease + 1 ELSE timestamp() END
RETURN coalesce(max(marker.lease), timestamp())
