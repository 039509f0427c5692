MATCH (n:Place|User|Review|Tip) WHERE n.source IS NOT NULL
RETURN n.source, CASE WHEN n:Review THEN 'reviews' WHEN n:Tip THEN 'tips' WHEN n:User THEN 'users' ELSE 'places' END,
       count(*)
