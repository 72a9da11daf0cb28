"""Every match of a query."""
