UNWIND $erasures AS erasure
MERGE (erased:Erased {key: erasure.key})
SET erased.digests = erasure.digests
