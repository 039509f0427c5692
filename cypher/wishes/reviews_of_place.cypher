MATCH (:Place {id: $id})<-[:REVIEWS]-(review:Review)
RETURN collect(review.id)
