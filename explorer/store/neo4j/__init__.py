"""A workspace on a Neo4j server. `address` and `credentials` can be imported without the driver."""
