"""A document as a thing with a kind, a date and parties, and its names read in that light."""
