"""Puts any source's tables into the graph, and takes them out again."""

from pers_graph.loading.run import load, load_path, preview, unload
from pers_graph.loading.summary import Summary

__all__ = ["Summary", "load", "load_path", "preview", "unload"]
