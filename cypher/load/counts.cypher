CALL () { MATCH (n:Place) RETURN count(n) AS places }
CALL () { MATCH (n:User) RETURN count(n) AS users }
CALL () { MATCH (n:Review) RETURN count(n) AS reviews }
CALL () { MATCH (n:Tip) RETURN count(n) AS tips }
CALL () { MATCH ()-[e:FRIEND_OF]->() RETURN count(e) AS friendships }
CALL () { MATCH (n:Erased) RETURN count(n) AS erased }
RETURN places, users, reviews, tips, friendships, erased
