// GDS counts setting the first scores as an iteration.
CALL gds.pageRank.stream($name, {
  dampingFactor: $damping, maxIterations: $steps + 1, tolerance: 0, relationshipWeightProperty: 'weight', concurrency: 1
}) YIELD nodeId, score
RETURN collect(nodeId), collect(score)
