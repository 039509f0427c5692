UNWIND $rows AS row
MATCH (user:User {id: row.user_id, source: $source})
SET user.awaited_friends = CASE WHEN row.friend_id <> [] THEN row.friend_id END
