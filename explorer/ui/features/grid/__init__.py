"""The review grid: the same questions to every document."""
