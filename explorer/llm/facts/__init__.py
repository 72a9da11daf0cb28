"""The fact model: the default embedder, retrained to tell how two names in a sentence are related."""
