UNWIND $rows AS row
MATCH (place:Place {id: row[0]}), (review:Review {id: row[3]})
WHERE review.text CONTAINS row[4]  // Its id may have passed to another review since the text was read.
CREATE (place)-[:QUOTES {build: $build, about: $about, subject: row[1], praise: row[2], text: row[4], rank: row[5]}]->(review)
