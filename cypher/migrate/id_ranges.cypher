MATCH (n:User|Review) WHERE n.source <> 'api'
RETURN n.source, min(n.id), max(n.id)
