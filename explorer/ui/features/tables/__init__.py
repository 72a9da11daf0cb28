"""Tables of entities and relations."""
