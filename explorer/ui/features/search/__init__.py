"""Questions and their hits."""
