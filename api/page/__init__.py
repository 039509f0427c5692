"""The pages, made on the server from what `Pers` answers. They only read, and all their state is in the URL."""

from .blueprint import create_pages

__all__ = ["create_pages"]
