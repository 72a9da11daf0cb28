"""From a question to passages and an answer."""
