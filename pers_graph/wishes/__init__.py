"""Finds the places that fit a wish in plain words, from an index of what their reviews say."""
