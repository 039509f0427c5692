MATCH (n:Place {source: $source}) WHERE n.id IN $ids AND n.name IS NOT NULL AND NOT 'name' IN coalesce(n.edited, [])
RETURN n.id AS id, n.name AS name
