// A tip's id is a digest of all that it holds, so one that is stored has not changed.
RETURN size($rows) AS taken, 0 AS changed
