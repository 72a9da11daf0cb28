"""Dated facts and documents on a time axis."""
