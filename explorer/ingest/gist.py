"""What the embedder reads of a passage. Figures are left to the keyword index, which finds them exactly."""

import re

from explorer.lang import CAPITAL
from explorer.model.parsed import CELL_SEPARATOR
from explorer.text import estimate_tokens

_TELLING_CELL = re.compile(r"[^\W\d_]|^(?:19|20)\d\d$")
_SHOUTED = re.compile(rf"\b[{CAPITAL}]{{2,}}(?:[ ,;:'\"“”()/-]+[{CAPITAL}]+\b){{5,}}")
_RULE = re.compile(r"([^\w\s]|_)(?: ?\1){3,}")
_DENSE_TOKEN = re.compile(r"\d{1,2}|[^\W\d]{1,6}|[^\w\s]")


def gist(text: str) -> str:
    """A table keeps its words and years. Capitals and rows of dots, which take many times the tokens, are calmed."""
    if CELL_SEPARATOR in text:
        text = "\n".join(map(_labels, text.split("\n")))
    return _RULE.sub(r"\1", _SHOUTED.sub(lambda run: run[0].capitalize(), text))


def window_tokens(text: str) -> int:
    """How much of the embedder's window the text takes, erring high also where it is thick with numbers and signs."""
    return max(estimate_tokens(text), len(_DENSE_TOKEN.findall(gist(text))))


def _labels(line: str) -> str:
    if CELL_SEPARATOR not in line:
        return line
    return CELL_SEPARATOR.join(filter(_TELLING_CELL.search, map(str.strip, line.split(CELL_SEPARATOR.strip()))))
