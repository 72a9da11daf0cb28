"""Outside services: their list, and the dialog that edits and tests one."""
