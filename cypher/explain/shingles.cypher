// The $keep best shingles of each node. A side is a list of nodes; a node is its [aspect, weight] pairs, in order
// of name. A shingle is any three of a node's aspects, or all of them where it has fewer.
// Similarity is f(A, B) / (f(A) + f(B)), on weights that sum to 1 for each node. f(B) is the weight that the
// shingle's aspects get from the whole side, or from $totals when the side is only a part.
UNWIND $sides AS nodes
WITH [node IN nodes | [whole IN [reduce(sum = 0.0, edge IN node | sum + edge[1])] |
  [edge IN node | [edge[0], edge[1] / whole]]][0]] AS nodes
WITH nodes, reduce(edges = [], node IN nodes | edges + node) AS side
RETURN collect(COLLECT {
  UNWIND nodes AS shares
  WITH [edge IN shares | edge + coalesce($totals[edge[0]],
    reduce(sum = 0.0, other IN side | CASE other[0] WHEN edge[0] THEN sum + other[1] ELSE sum END))] AS node
  RETURN COLLECT {
    UNWIND CASE WHEN size(node) = 0 THEN [] WHEN size(node) <= 3 THEN [node] ELSE
      reduce(found = [], i IN range(0, size(node) - 3) | reduce(more = found, j IN range(i + 1, size(node) - 2) |
        more + [k IN range(j + 1, size(node) - 1) | [node[i], node[j], node[k]]]))
    END AS shingle
    WITH [edge IN shingle | edge[0]] AS aspects,
      reduce(sum = 0.0, edge IN shingle | sum + edge[1]) / reduce(sum = 1.0, edge IN shingle | sum + edge[2]) AS similarity
    ORDER BY round(similarity, 14) DESC, aspects
    LIMIT $keep
    RETURN [aspects, similarity]
  }
})
