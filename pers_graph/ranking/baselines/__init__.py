"""Standard scorers to compare with, or to serve in place of the factorization machine."""
