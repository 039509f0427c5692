// A row for `review`, a review or a tip. Its analysis counts only if the reader $reader made it.
[review.id, author, place.id, review:Tip, toFloat(review.stars),
  duration.inDays(date('1970-01-01'), review.date).days,
  CASE WHEN review.reader = $reader
    THEN [review.aspects, review.polarities, review.mentions, review.spans, review.quotable]
    ELSE review.text IS NOT NULL END]
