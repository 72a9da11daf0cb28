"""`doctor`: the state of the installation."""

from typing import Annotated

import typer

from explorer.cli.options import JsonOption
from explorer.cli.output import say, say_json


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    test_connections: Annotated[bool, typer.Option("--test-connections", help="Also call each saved LLM.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Report versions, extras, the embedding model, OCR, LLM connections and where files are kept."""
    from explorer.workspace.doctor import diagnose

    findings = diagnose(test_connections=test_connections)
    if as_json:
        say_json({"findings": [finding._asdict() for finding in findings]})
        return
    for finding in findings:
        say(f"{'ok' if finding.ok else '--'}  {finding.topic:<16} {finding.detail}")
