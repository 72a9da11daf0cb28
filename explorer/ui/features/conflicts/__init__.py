"""The Conflicts tab of the Memo page."""
