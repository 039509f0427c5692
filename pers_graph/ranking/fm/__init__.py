"""The default scorer: a factorization machine, with a linear pre-ranker in front of it."""
