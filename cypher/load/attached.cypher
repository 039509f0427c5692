MATCH (:Place {source: $source})<-[:REVIEWS|TIP_FOR]-(written) WHERE written.source <> $source
RETURN written.source AS other, count(*) ORDER BY other
