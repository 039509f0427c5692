WHERE edge.undone IS NULL AND edge.source IS NOT NULL
WITH place.id AS place, user.id AS user, edge.kind AS kind, [time IN edge.times | time / $day] AS days
// One may be deleted as it is read.
WHERE place IS NOT NULL AND user IS NOT NULL AND kind IS NOT NULL AND days IS NOT NULL
RETURN collect(place), collect(user), collect(kind), collect(CASE WHEN days = [] THEN [null] ELSE days END)
