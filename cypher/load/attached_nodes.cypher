MATCH (:Place {source: $source})<-[:REVIEWS|TIP_FOR]-(written {source: $other}) WHERE $label IN labels(written)
RETURN elementId(written)
