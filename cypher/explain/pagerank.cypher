// Weighted PageRank on each of $graphs, where a graph lists each node's [neighbour, weight] pairs.
// Like GDS, it starts every node at 1 - damping and does not scale the scores to sum to 1.
UNWIND $graphs AS nodes
WITH nodes, [edges IN nodes | reduce(sum = 0.0, edge IN edges | sum + edge[1])] AS outgoing
WITH [edges IN nodes | [edge IN edges | [edge[0], $damping * edge[1] / outgoing[edge[0]]]]] AS nodes
RETURN collect(reduce(scores = [node IN nodes | 1 - $damping], step IN range(1, $steps) |
  [edges IN nodes | reduce(score = 1 - $damping, edge IN edges | score + scores[edge[0]] * edge[1])]
))
