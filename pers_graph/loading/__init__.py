"""Puts any source's tables into the graph, and takes them out again."""

from pers_graph.loading.run import load, preview, read_source, unload
from pers_graph.loading.summary import Summary

__all__ = ["Summary", "load", "preview", "read_source", "unload"]
