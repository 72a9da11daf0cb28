"""The panels around the graph. Each module has an `install(shell)`."""
