MATCH (term:Term)-[edge:TERM_OF {build: $build}]->(aspect)
WITH aspect, term ORDER BY edge.count DESC, term.text
RETURN aspect.name, collect(term.text)
