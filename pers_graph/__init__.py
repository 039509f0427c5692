"""Recommends places from reviews, each with a reason and a quote that proves it."""
