// Each count comes from the count store, so this is instant on any graph.
CALL () { MATCH (n:User) RETURN count(n) AS User }
CALL () { MATCH (n:Place) RETURN count(n) AS Place }
CALL () { MATCH (n:Review) RETURN count(n) AS Review }
CALL () { MATCH (n:Tip) RETURN count(n) AS Tip }
CALL () { MATCH (n:Category) RETURN count(n) AS Category }
CALL () { MATCH (n:Aspect) RETURN count(n) AS Aspect }
CALL () { MATCH (n:Term) RETURN count(n) AS Term }
CALL () { MATCH (n:Build) RETURN count(n) AS Build }
CALL () { MATCH (n:Cluster) RETURN count(n) AS Cluster }
WITH {User: User, Place: Place, Review: Review, Tip: Tip, Category: Category,
      Aspect: Aspect, Term: Term, Build: Build, Cluster: Cluster} AS counts
OPTIONAL MATCH (marker:PERS)
RETURN marker.format AS format, marker.indexed AS indexed, [label IN keys(counts) WHERE counts[label] > 0] AS labels
