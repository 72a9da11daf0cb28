"""Theme, language and help."""
