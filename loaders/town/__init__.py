"""A made-up town, generated from a seed, for the demo, the tests and the benchmarks."""

from .dump import planted_qualities, write_events, write_town

__all__ = ["planted_qualities", "write_events", "write_town"]
