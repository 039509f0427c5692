CALL db.info() YIELD name
CALL gds.graph.list() YIELD graphName, database
WHERE graphName STARTS WITH $prefix AND database = name
CALL gds.graph.drop(graphName, false) YIELD graphName AS dropped
RETURN count(dropped)
