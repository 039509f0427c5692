"""Trains the aspect sentiment model. Only this package needs torch, transformers and spaCy."""
