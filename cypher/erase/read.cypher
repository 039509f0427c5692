// An erasure of format 1 has only its key, which is a digest.
MATCH (erased:Erased) WHERE $keys IS NULL OR erased.key IN $keys
RETURN erased.key, coalesce(erased.digests, [erased.key])
