// A terminated transaction is listed until its client notices, which a vanished client never does.
SHOW TRANSACTIONS YIELD database, metaData, status
WHERE metaData.pers_token IS NOT NULL AND NOT status STARTS WITH 'Terminated'
RETURN database, metaData.pers_token AS token, metaData.pers_job AS job
