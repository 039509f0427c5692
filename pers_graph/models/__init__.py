"""A build's models: their files, and the settings that they are made with."""

from pers_graph.models.files import BuildModels, ModelCache

__all__ = ["BuildModels", "ModelCache"]
