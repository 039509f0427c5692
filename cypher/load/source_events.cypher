MATCH ()-[edge:INTERACTED]->(place) WHERE $source IN [edge.source, place.source]
RETURN elementId(edge)
