UNWIND $aspects AS entry
MERGE (aspect:Aspect {name: entry.name}) ON CREATE SET aspect.derived = true
WITH aspect, entry
UNWIND entry.terms AS found
MERGE (term:Term {text: found[0]}) ON CREATE SET term.derived = true
CREATE (term)-[:TERM_OF {build: $build, count: found[1]}]->(aspect)
