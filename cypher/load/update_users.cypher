UNWIND $rows AS row
MATCH (user:User {id: row.id})
CALL (row, user) {
  WITH row, user WHERE row.name <> coalesce(user.name, '') AND (user.source = $source OR user.name IS NULL)
  SET user.name = row.name
}
RETURN count(*)
