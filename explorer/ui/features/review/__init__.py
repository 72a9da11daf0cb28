"""Suggested merges and past corrections."""
