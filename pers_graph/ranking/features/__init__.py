"""Features of places, of people and of both together. Training and serving compute them with the same code."""
