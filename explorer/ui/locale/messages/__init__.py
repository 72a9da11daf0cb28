"""Errors, warnings and reasons in the window's language.

`ru/` has a file for each area of the source. A line is a template of an `explorer.messages.Message` and its
translation, with the same placeholders: a test reads the source for them.
"""

import tomllib
from functools import cache
from pathlib import Path

from explorer.messages import Message, filled
from explorer.ui.locale import decimal, language, number, term


@cache
def translations(code: str) -> dict[str, str]:
    files = (Path(__file__).parent / code).glob("*.toml")
    return {key: value for file in files for key, value in tomllib.loads(file.read_text("utf-8")).items()}


def localised(message: str | Exception) -> str:
    """Plain text, such as a server's own words, stays as it is."""
    text, known = str(message), translations(language())
    if not (known and isinstance(text, Message)):
        return text
    return filled(known.get(text.template, text.template), text.values, _written)


def _written(value: str | int | float, style: str) -> str:
    if isinstance(value, str):
        return term(value) if style == "term" else localised(value)
    return number(int(value)) if style == "," else decimal(value, style)
