"""Graph algorithms. They do no input or output."""
