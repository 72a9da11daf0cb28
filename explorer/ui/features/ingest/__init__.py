"""Adding documents and keeping them current."""
