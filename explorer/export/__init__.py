"""A graph as a file for other people and programs."""
