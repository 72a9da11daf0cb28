"""The user's yes to each call of an outside tool."""

import sys
from collections.abc import Collection
from typing import Literal

from explorer.cli.output import note
from explorer.model.answer import OutsideCall


def approve(allowed: Collection[str], call: OutsideCall) -> bool | Literal["always"]:
    """`allowed` are names as SERVER/TOOL. Only a person at a terminal can give a yes: a pipe may hold anything."""
    name = f"{call.server}/{call.tool}"
    note(f"The agent wants to call {name}. {call.description}".strip())
    note(f"This would go to {call.place}{', and leave this computer' * call.remote}:\n{call.text}")
    if name in allowed:
        note("Allowed by --allow-tool.")
        return True
    if not (sys.stdin and sys.stdin.isatty()):
        note(f"Not called, since there is no terminal to ask in. In a script, add --allow-tool {name}")
        return False
    print("Call it? [y]es, [N]o, or [a]lways for this tool: ", end="", file=sys.stderr, flush=True)
    reply = sys.stdin.readline().strip().lower()
    return "always" if reply in ("a", "always") else reply in ("y", "yes")
