"""Ranks places for a person. `training` makes a `ranker.Ranker`, which needs only NumPy to serve."""
