"""The facade that every front end calls, and the only place that picks concrete stores and models."""

from explorer.workspace.facade import Workspace

__all__ = ["Workspace"]
