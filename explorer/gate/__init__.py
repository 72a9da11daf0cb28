"""The one decision on what may leave the laptop. Exports, prompts and MCP read the workspace through a `Gate`."""

from explorer.gate.clearance import Clearance
from explorer.gate.gate import Gate

__all__ = ["Clearance", "Gate"]
