[(user)-[cares:CARES_ABOUT]->(aspect) WHERE cares.build = build | [aspect.name, cares.mentions, cares.weight, cares.lift]]
