"""The graph page: choosing, laying out and moving through a view."""
