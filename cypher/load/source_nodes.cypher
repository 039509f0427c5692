MATCH (n:Place|User|Review|Tip) WHERE $label IN labels(n) AND n.source = $source
RETURN elementId(n)
