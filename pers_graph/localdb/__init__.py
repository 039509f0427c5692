"""The local Neo4j: fetches, runs, backs up and restores it."""
