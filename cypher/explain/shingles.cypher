// The $keep best shingles of each node of each of $graphs. A node is its [aspect, share, total] triples, in order of
// name. A shingle is any three of a node's aspects, or all of them where it has fewer.
// Similarity is f(A, B) / (f(A) + f(B)). A node's shares sum to 1, which is f(A), and f(B) sums the shingle's totals:
// the shares that its aspects get from the whole side of the graph.
UNWIND $graphs AS nodes
RETURN collect(COLLECT {
  UNWIND nodes AS node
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
