"""Reasons, comparisons and quotes for a list, and the three methods that group it."""
