UNWIND $rows AS row
WITH row, row[0] AS id, row[1] AS isTip
// include build/text_by_id
SET review += {reader: $reader, aspects: row[2], polarities: row[3], mentions: row[4], spans: row[5], quotable: row[6]}
