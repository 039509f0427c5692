MATCH (:Place {id: $place})-[edge:KNOWN_FOR {build: $build}]->()
RETURN properties(edge)
