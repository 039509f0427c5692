MATCH (node:PERSChanged|PERSActive)
WITH node LIMIT $limit
REMOVE node:PERSChanged:PERSActive
RETURN count(node)
