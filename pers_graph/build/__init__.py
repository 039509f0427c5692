"""`pers build`: from the reviews in the graph to model files and derived edges."""
