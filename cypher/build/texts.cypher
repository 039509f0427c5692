UNWIND range(0, size($ids) - 1) AS i
WITH i, $ids[i] AS id, $tips[i] AS isTip
// include build/text_by_id
WITH i, review.text AS text WHERE text IS NOT NULL
RETURN collect(i), collect(text)
