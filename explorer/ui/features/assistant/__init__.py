"""The window's LLM side: connections, chat, memory and refining. Engines import this package, so it loads no Qt."""
