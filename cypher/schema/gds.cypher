SHOW PROCEDURES YIELD name WHERE name = 'gds.hits.stream' RETURN name
