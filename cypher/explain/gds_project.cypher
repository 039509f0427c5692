// Many small graphs as one: each has private node numbers, so they stay apart.
UNWIND range(0, size($sources) - 1) AS i
WITH gds.graph.project($name, $sources[i], $targets[i], {relationshipProperties: {weight: $weights[i]}}) AS projected
RETURN projected.nodeCount
