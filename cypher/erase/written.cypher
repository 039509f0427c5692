// A row for `written`, a review or a tip of `place`.
[written.id, written.source, written:Review, [(author)-[:WROTE]->(written) | author.id][0],
  [place.id, left(toString(written.date), 10), toFloat(written.stars), written.text]]
