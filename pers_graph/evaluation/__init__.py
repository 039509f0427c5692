"""Measures rankers on reviews that they have not seen."""
