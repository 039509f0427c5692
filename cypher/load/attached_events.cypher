MATCH (:Place {source: $source})<-[edge:INTERACTED]-() WHERE edge.source <> $source
RETURN edge.source AS other, sum(CASE WHEN edge.times = [] THEN 1 ELSE size(edge.times) END) ORDER BY other
