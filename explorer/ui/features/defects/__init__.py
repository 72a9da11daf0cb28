"""The Defect panel, which only a workspace of source code has."""
