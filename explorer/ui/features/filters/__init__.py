"""Filters on the graph and its sources."""
