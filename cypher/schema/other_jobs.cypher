SHOW TRANSACTIONS YIELD database, metaData
WHERE database = $database AND metaData.pers_token <> $token
RETURN metaData.pers_job
