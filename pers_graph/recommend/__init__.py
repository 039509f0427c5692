"""Makes lists and looks things up. Nothing here writes to the graph."""
