CALL gds.hits.stream($name, {hitsIterations: $iterations, concurrency: 1}) YIELD nodeId, values
// No edge both enters and leaves one node, so one of the two scores is zero.
RETURN collect(nodeId), collect(values.hub + values.auth)
