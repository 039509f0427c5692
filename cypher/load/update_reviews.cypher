// include load/author_and_place
MATCH (review:Review {id: row.id})-[about:REVIEWS]->(was_place)
OPTIONAL MATCH (was_user)-[wrote:WROTE]->(review)
WITH *, coalesce(review.text, '') <> coalesce(row.text, '') AS reworded,
     was_place <> place OR coalesce(was_user.id, '') <> coalesce(row.user_id, '') AS moved
WITH count(*) AS taken, collect(CASE
  WHEN reworded OR moved OR coalesce(review.stars, 0) <> coalesce(row.stars, 0)
    OR coalesce(toString(review.date), '') <> coalesce(row.date, '')
    OR coalesce(review.sub_ratings, '') <> coalesce(row.sub_ratings, '')
  THEN {row: row, review: review, user: user, place: place, was_user: was_user, was_place: was_place,
        edges: [about, wrote], reworded: reworded, moved: moved, misquoted: reworded OR was_place <> place}
END) AS changes
WITH taken, changes, [change IN changes WHERE change.misquoted | change.review] AS gone,
     [change IN changes | change.user] + [change IN changes | change.was_user] AS authors
WITH *, authors + [change IN changes | change.place] + [change IN changes | change.was_place] AS touched
// include changes/mark_nodes
// include load/drop_quotes
WITH *
// include load/drop_lists
WITH taken, changes
CALL (changes) {
  UNWIND changes AS change
  WITH change, change.row AS row, change.review AS review, change.user AS user, change.place AS place
  SET review.stars = row.stars, review.date = date(row.date), review.text = row.text,
      review.sub_ratings = row.sub_ratings
  FOREACH (_ IN CASE WHEN change.reworded THEN [1] ELSE [] END |
    REMOVE review.reader, review.aspects, review.polarities, review.mentions, review.spans, review.quotable,
      review.phrases, review.phrase_facts, review.praised)
  WITH change, review, user, place WHERE change.moved
  FOREACH (edge IN change.edges | DELETE edge)
  CREATE (review)-[:REVIEWS]->(place)
  FOREACH (author IN CASE WHEN user IS NULL THEN [] ELSE [user] END | CREATE (author)-[:WROTE]->(review))
}
RETURN taken, size(changes) AS changed
