"""Python source and the logs of its tests, read as text. Nothing here runs or imports what it reads."""
