// HITS on each of $graphs, where a graph lists each hub's authorities. With A the adjacency matrix, one iteration
// multiplies the hub scores by A times its transpose; five squarings of that small matrix make 32 iterations.
UNWIND $graphs AS hubs
WITH hubs, range(0, size(hubs) - 1) AS each
WITH hubs, each, reduce(
  power = [one IN hubs | [other IN hubs | toFloat(size([authority IN one WHERE authority IN other]))]],
  squaring IN range(1, 5) |
  [row IN power | [column IN power | reduce(sum = 0.0, i IN each | sum + row[i] * column[i])]]
) AS power
WITH hubs, each, [row IN power | reduce(sum = 0.0, entry IN row | sum + entry)] AS hubScores,
  reduce(last = 0, hub IN hubs | CASE WHEN hub[-1] > last THEN hub[-1] ELSE last END) AS last
WITH hubs, [authority IN range(0, last) |
  reduce(sum = 0.0, i IN each | CASE WHEN authority IN hubs[i] THEN sum + hubScores[i] ELSE sum END)
] AS authorityScores
RETURN collect([
  [hub IN hubs | reduce(sum = 0.0, authority IN hub | sum + authorityScores[authority])], authorityScores
])
