MATCH (marker:PERS)
WITH marker, coalesce(marker.change_keys, []) + [place IN $places | left(randomUUID(), 13)] AS keys,
  coalesce(marker.changed_places, []) + $places AS places
WITH *, CASE WHEN size(keys) > $kept THEN size(keys) - $kept ELSE 0 END AS dropped
SET marker.change_keys = keys[dropped..], marker.changed_places = places[dropped..], marker.latest_change = keys[-1]
