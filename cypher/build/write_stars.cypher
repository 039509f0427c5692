// A place's listed stars stand in for each person who gave none, and make up the number to $fewest.
UNWIND $rows AS row
MATCH (place:Place {id: row[0]})
WITH place, row[2] AS raters, row[3] AS given,
  CASE WHEN place.stars IS NULL THEN 0 WHEN row[1] > $fewest THEN row[1] - row[2] ELSE $fewest - row[2] END AS absent
SET place.review_stars =
  CASE WHEN raters > 0 THEN round((given + absent * coalesce(place.stars, 0)) / (raters + absent), 2) END
