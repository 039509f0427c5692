UNWIND range(0, size($ids) - 1) AS i
MATCH (:Place {id: $ids[i]})<-[edge:INTERACTED]-(user) WHERE edge.undone IS NULL AND edge.source IS NOT NULL
WITH i, user.id AS user, edge.kind AS kind, [time IN edge.times | time / $day] AS days
WHERE user IS NOT NULL AND kind IS NOT NULL AND days IS NOT NULL  // One may be deleted as it is read.
RETURN collect(i), collect(user), collect(kind), collect(CASE WHEN days = [] THEN [null] ELSE days END)
