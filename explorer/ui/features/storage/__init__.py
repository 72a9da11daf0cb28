"""Workspaces in Neo4j or in a fast-graphrag folder: opening them, copying to them, and the Cypher panel."""
