MATCH (review:Review) WHERE review.source IS NOT NULL RETURN review.id, review.source
