"""Office Math as one line of text, in which 1/3 and x² are still what they were."""

import re
from typing import Any

from explorer.ingest.readers.builder import Line, Script, scripted
from explorer.ingest.readers.package import name_of, value_at
from explorer.ingest.readers.run_format import RunFormat

_ONE_TERM = re.compile(r"[\w.,%]*|\([^()]*\)")
_DIGITS = re.compile(r"[\d+−=()-]*")


def add_equation(line: Line, equation: Any, run: RunFormat) -> None:
    text = _linear(equation)
    run.write(line, f" {text}" if text[:1].isdigit() and line.text[-1:].isdigit() else text)


def _linear(element: Any) -> str:
    if element is None:
        return ""

    def part(name: str) -> str:
        return _linear(element.find("{*}" + name))

    def setting(name: str, default: str) -> str:
        return value_at(element, f"{{*}}{name_of(element)}Pr/{{*}}{name}", default)

    def listed(name: str, separator: str) -> str:
        return separator.join(map(_linear, element.iterfind("{*}" + name)))

    def scripts() -> str:
        return _script(part("sub"), "sub") + _script(part("sup"), "super")

    match name_of(element):
        case "t":
            return str(element.text or "")
        case "f":
            return f"{_term(part('num'))}/{_term(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + scripts()
        case "sPre":
            return scripts() + part("e")
        case "rad":
            return f"{_script(part('deg'), 'super')}√{_term(part('e'))}"
        case "nary":
            return f"{setting('chr', '∫')}{scripts()} {part('e')}"
        case "d":
            return setting("begChr", "(") + listed("e", setting("sepChr", "|")) + setting("endChr", ")")
        case "func":
            return f"{part('fName')} {part('e')}"
        case "limLow" | "limUpp":
            return f"{part('e')}({part('lim')})"
        case "m" if element.find("{*}mr") is not None:
            return listed("mr", "; ")
        case "mr" | "eqArr":
            return listed("e", ", ")
        case "del":
            return ""
    text = ""
    for piece in map(_linear, element):
        is_mixed_number = text[-1:].isdigit() and piece[:1].isdigit() and "/" in text[-9:] + piece
        text += f" {piece}" if is_mixed_number else piece
    return text


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _script(text: str, script: Script) -> str:
    return scripted(text, script) if _DIGITS.fullmatch(text) else {"super": "^", "sub": "_"}[script] + _term(text)
