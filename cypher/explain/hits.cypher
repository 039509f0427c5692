// HITS on each of $graphs, where a graph is each hub's authorities and each authority's hubs. With A the adjacency
// matrix, one iteration multiplies the hub scores by A times its transpose; five squarings of that small matrix make
// 32 iterations.
UNWIND $graphs AS graph
WITH graph[0] AS hubs, graph[1] AS authorities, range(0, size(graph[0]) - 1) AS each
WITH hubs, authorities, reduce(
  power = [one IN hubs | [other IN each | toFloat(size([authority IN one WHERE other IN authorities[authority]]))]],
  squaring IN range(1, 5) |
  [row IN power | [column IN power | reduce(sum = 0.0, i IN each | sum + row[i] * column[i])]]
) AS power
WITH hubs, authorities, [row IN power | reduce(sum = 0.0, entry IN row | sum + entry)] AS hubScores
WITH hubs, [authority IN authorities | reduce(sum = 0.0, hub IN authority | sum + hubScores[hub])] AS authorityScores
RETURN collect([
  [hub IN hubs | reduce(sum = 0.0, authority IN hub | sum + authorityScores[authority])], authorityScores
])
