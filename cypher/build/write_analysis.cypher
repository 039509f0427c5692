UNWIND $rows AS row
WITH row, row[0] AS id, row[1] AS isTip
// include build/text_by_id
// A build may have read an earlier text under the id of a review that was posted meanwhile. The switch reads those.
MATCH (marker:PERS) WHERE $locked OR NOT coalesce(review.posted_during = marker.building, false)
SET review += {reader: $reader, aspects: row[2], polarities: row[3], mentions: row[4], spans: row[5], quotable: row[6],
  phrases: row[7], phrase_facts: row[8], praised: row[9]}
