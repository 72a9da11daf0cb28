"""Opening workspaces, and the first screen."""
