"""One page on an entity, with a source for each line."""
