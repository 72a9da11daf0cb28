"""GraphRAG Explorer."""
