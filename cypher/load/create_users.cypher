UNWIND $rows AS row
CREATE (:User {id: row.id, name: row.name, source: $source})
RETURN count(*) AS taken, 0 AS changed
