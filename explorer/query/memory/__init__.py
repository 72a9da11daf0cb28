"""What a chat remembers, and how that reaches the next question."""
