// Reviews that are posted from now on keep their marks, so the build may leave their analysis to its switch.
MATCH (marker:PERS) SET marker.replaying = marker.building
