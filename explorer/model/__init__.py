"""Plain records, in the order a document meets them: parsed, evidence, graph, search."""
