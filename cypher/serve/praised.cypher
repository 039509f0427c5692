[(user)-[:WROTE]->(praising) WHERE size(praising.praised) > 0 | praising.praised]
