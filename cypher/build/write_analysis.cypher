UNWIND $rows AS row
WITH row, row[0] AS id, row[1] AS isTip
// include build/text_by_id
// An earlier text may have been read under the id of a review that was posted meanwhile. A build's switch reads that
// review, and otherwise the write that posted it has.
MATCH (marker:PERS)
WHERE NOT coalesce(CASE WHEN $forBuild THEN review.posted_during = marker.building ELSE review.reader = $reader END, false)
SET review += {reader: $reader, aspects: row[2], polarities: row[3], mentions: row[4], spans: row[5], quotable: row[6],
  phrases: row[7], phrase_facts: row[8], praised: row[9]}
