MATCH (n:User {source: $source}) WHERE n.id IN $ids AND n.name IS NOT NULL
RETURN n.id AS id, n.name AS name
