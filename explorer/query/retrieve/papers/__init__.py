"""Search in long papers: a question first picks its documents by their cards, and its other words pick the passage."""
