CALL gds.nodeSimilarity.stream($name, {topK: $keep, concurrency: 1}) YIELD node1, node2, similarity
RETURN node1, node2, similarity
