"""From files to evidence, and from evidence to the graph."""
