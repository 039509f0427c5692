UNWIND $rows AS row
MATCH (user:User {id: row.id})
WITH row, user, row.name <> coalesce(user.name, '') AND (user.source = $source OR user.name IS NULL) AS renamed
CALL (row, user, renamed) { WITH row, user WHERE renamed SET user.name = row.name }
RETURN count(*) AS taken, count(CASE WHEN renamed THEN 1 END) AS changed
