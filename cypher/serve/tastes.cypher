[(user)-[cares:CARES_ABOUT]->(aspect) WHERE cares.build = build |
  [aspect.name, cares.mentions, cares.praise, cares.weight, cares.lift]]
