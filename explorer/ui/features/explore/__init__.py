"""Saved views, themes and main entities."""
