"""Ranks places. A place is a row number in `Corpus.places`, and days count from 1970.

A `Ranker` applies regions, filters and rules around a `Scorer`, which says how well each place suits a person.
"""
