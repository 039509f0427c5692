MATCH (erased:Erased) RETURN erased.key
