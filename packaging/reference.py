"""Writes docs/command-line.md from the commands themselves. A test fails when that page is stale."""

from collections.abc import Iterator
from inspect import signature
from pathlib import Path
from typing import get_args

import typer.main

from explorer.cli.commands import app

PAGE = Path(__file__).parent.parent / "docs" / "command-line.md"
OPENING = """# The command line

`graphrag-explorer`, `python -m explorer` and `python3 packaging/start.py` are the same command. With no arguments it
opens the window. `python packaging/reference.py` writes this page.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed, with one message |
| 2 | Wrong usage |
| 3 | Done, but some files could not be read |

Progress and messages go to standard error. With `--json`, standard output is UTF-8 JSON and nothing else.
`-w W` names the workspace: a `.graph` file, a [Neo4j address](storage.md) or a
[fast-graphrag folder](storage.md#fast-graphrag).
"""


def commands(group=None, words: str = "") -> Iterator[tuple[str, object]]:
    """Every command that runs, with the words that lead to it."""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{words}{name} ")
        else:
            yield words + name, command


def page() -> str:
    lines = [OPENING]
    for name, command in commands():
        usage, rows = [name], []
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                word = (parameter.metavar or parameter.name).upper() + "…" * (parameter.nargs < 0)
                usage.append(word if parameter.required else f"[{word}]")
            elif parameter.name == "workspace":
                usage.append("-w W" if parameter.required else "[-w W]")
            elif parameter.name == "as_json":
                usage.append("[--json]")
            else:
                rows.append(_row(parameter, signature(command.callback).parameters[parameter.name].annotation))
        lines += [f"## `{' '.join(usage)}`\n", f"{command.help}\n"]
        lines += ["| Option | Meaning |\n|---|---|", *rows, ""] if rows else []
    return "\n".join(lines).rstrip() + "\n"


def _choices(kind) -> list[str]:
    return [kind] if isinstance(kind, str) else [choice for inner in get_args(kind) for choice in _choices(inner)]


def _row(option, kind) -> str:
    choices = "|".join(_choices(kind))
    value = "" if option.is_flag else f" {option.metavar or choices or option.name.upper()}"
    default = f"Default: {option.default}." if option.default and not option.is_flag else ""
    meaning = " ".join(filter(None, (option.help, default, "May be repeated." * option.multiple)))
    cells = f"`{', '.join([*option.opts, *option.secondary_opts])}{value}`", meaning
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
