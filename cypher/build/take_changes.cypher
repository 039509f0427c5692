MATCH (changed:PERSChanged)
WITH changed LIMIT $limit
REMOVE changed:PERSChanged
RETURN collect(CASE WHEN changed:Place THEN changed.id END), collect(CASE WHEN changed:User THEN changed.id END)
