CALL () { MATCH (review:Review) RETURN count(review) AS reviews }
CALL () { MATCH (tip:Tip) RETURN count(tip) AS tips }
RETURN reviews, reviews + tips
