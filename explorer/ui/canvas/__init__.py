"""The graph, drawn in one custom-painted widget."""

LEAF_ROOM = 640.0
"""The width that a tree keeps for the names of its leaves."""
