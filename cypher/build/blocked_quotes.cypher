MATCH (blocked:BlockedQuote) RETURN blocked.review
