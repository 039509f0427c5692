MATCH (node:PERSChanged)
RETURN collect(CASE WHEN node:Place THEN [node.id, node.revision] END),
  collect(CASE WHEN node:User THEN [node.id, node.revision] END)
