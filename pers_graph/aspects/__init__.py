"""Statistics of places and users: scores, claims, comparisons, and what is usual in the data."""
