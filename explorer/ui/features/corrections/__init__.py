"""The user's corrections to the graph."""
