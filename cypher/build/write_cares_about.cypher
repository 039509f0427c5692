UNWIND $rows AS row
MATCH (user:User {id: row[0]})
UNWIND row[1] AS taste
MATCH (aspect:Aspect {name: taste[0]})
CREATE (user)-[:CARES_ABOUT {build: $build, mentions: taste[1], praise: taste[2], weight: taste[3], lift: taste[4]}]->(aspect)
