# Neo4j for GraphRAG Explorer, with its data in a volume. See docs/storage.md.
#   NEO4J_PASSWORD=... docker compose -f packaging/compose.yaml up -d
name: graphrag-explorer

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      # This machine only. Set up TLS before opening Bolt to a team.
      - "127.0.0.1:7687:7687"
      - "127.0.0.1:7474:7474"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to eight characters or more}"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - data:/data

volumes:
  data:
