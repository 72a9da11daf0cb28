"""Which search mode and which strategy do best on the user's own questions."""
