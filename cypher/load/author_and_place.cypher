UNWIND $rows AS row
MATCH (place:Place {id: row.place_id})
OPTIONAL MATCH (user:User {id: row.user_id})
// Users are written first, so one who is missing was erased.
WITH row, place, user WHERE user IS NOT NULL OR row.user_id IS NULL
