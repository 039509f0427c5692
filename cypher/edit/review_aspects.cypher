MATCH (review:Review {id: $id})
RETURN coalesce(review.aspects, []), coalesce(review.polarities, [])
