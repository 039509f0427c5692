MATCH (n:Place) WHERE n.id IN $ids
RETURN collect(n.id) AS id, collect(coalesce(n.source, '')) AS source
