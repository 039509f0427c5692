"""Finds the things that reviews speak of, as whole noun phrases. docs/highlights.md describes the method."""
