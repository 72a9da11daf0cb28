"""The page that takes a case from findings to a report."""
