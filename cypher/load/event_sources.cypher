MATCH ()-[edge:INTERACTED]->() WHERE edge.source IS NOT NULL
RETURN edge.source, 'events', sum(CASE WHEN edge.times = [] THEN 1 ELSE size(edge.times) END)
