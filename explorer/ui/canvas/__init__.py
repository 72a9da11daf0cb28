"""The graph, drawn in one custom-painted widget."""
