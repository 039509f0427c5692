"""Writes. Each is one transaction that also brings the served build's edges up to date."""
