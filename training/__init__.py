"""Rebuilds the weights of the fact model: `python -m training --help`."""
