"""Findings as they may leave. They were pinned for the user's own eyes, so each line is judged by its quotes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from explorer.gate.gate import Gate
from explorer.gate.redaction import BLOT
from explorer.lang.found import CONCEPT
from explorer.model.findings import LOST, Finding, Pin
from explorer.model.graph import Node
from explorer.model.paper import Block, Line, placed
from explorer.store.protocol import Store
from explorer.text import HAN

_ALL = 2**31 - 1
_TAG = re.compile(r"<[^>]*>")
_SPACED_LETTER = rf"[^\W{HAN}]"


class Cleared(NamedTuple):
    """`is_whole` is false if some of its rows stay here."""

    finding: Finding
    is_whole: bool


def cleared_findings(store: Store, gate: Gate, findings: Sequence[Finding], *, lost_too: bool) -> list[Cleared]:
    """Those of which anything may leave. A quote that its document has `lost` cannot be judged, so it goes only if
    asked for, and if no document or node is withheld."""
    lost_too = lost_too and not (gate.withheld_documents or gate.clearance.hidden or gate.clearance.within)
    reword = _rewording(store, gate, findings)
    cleared = (_cleared(gate, finding, reword, lost_too) for finding in findings)
    return [each for each in cleared if each]


def _cleared(gate: Gate, finding: Finding, reword: Callable[[str], str], lost_too: bool) -> Cleared | None:
    lost = {quote for quote, standing in finding.standings.items() if standing in LOST}
    allowed = {quote: shown for quote in finding.standings.keys() - lost for shown in gate.quotes([quote])}
    if lost_too:
        allowed |= {quote: quote for quote in lost if gate.clearance.hidden_text or quote not in finding.hidden}
    rest = finding.pin.only(allowed.__contains__)
    if rest != finding.pin and not rest.blocks:
        return None
    pin = rest.requoted(lambda quote: placed(allowed[quote]))
    blocks = tuple(_reworded(block, reword) for block in pin.blocks if _is_clean(block, reword))
    return Cleared(
        replace(
            finding,
            pin=Pin(pin.kind, reword(pin.title), blocks, pin.drawing),
            note=gate.prose(finding.note),
            standings={placed(shown): finding.standings[quote] for quote, shown in allowed.items()},
            hidden=frozenset(placed(allowed[quote]) for quote in finding.hidden & allowed.keys()),
        ),
        rest == finding.pin and len(blocks) == len(pin.blocks),
    )


def _reworded(block: Block, reword: Callable[[str], str]) -> Block:
    def reworded(line: Line) -> Line:
        is_quoted = any(line.text.split() == quote.text.split() for quote in line.quotes)
        return line if is_quoted else line._replace(text=reword(line.text))

    rows = tuple(tuple(map(reworded, row)) for row in block.rows)
    return replace(block, rows=rows, columns=tuple(map(reword, block.columns)))


def _is_clean(block: Block, reword: Callable[[str], str]) -> bool:
    """A name cannot be blotted out of a finished picture."""
    words = _words_in(block.svg)
    return reword(words) == words


def _words_in(svg: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", svg)).split())


def _rewording(store: Store, gate: Gate, findings: Sequence[Finding]) -> Callable[[str], str]:
    """A line may call somebody by a name that only withheld text gives. It gets the name that the rest knows."""
    if not gate.narrows:
        return gate.prose
    blocks = [block for finding in findings for block in finding.pin.blocks if block.kind != "quotation"]
    texts = [finding.pin.title for finding in findings if finding.pin.kind != "heading"]
    texts += (line.text for block in blocks for line in block.lines)
    said = "\n".join([*texts, *(_words_in(block.svg) for block in blocks)])
    entities = store.graph.top_nodes(_ALL, roles=["entity"]) if said.strip() else []
    named = [node for node in entities if node.type != CONCEPT and any(name in said for name in _spellings(node))]
    known = {node.id: _spellings(node) for node in gate.nodes(named)}
    names = {name: known.get(node.id, [BLOT * len(name)])[0] for node in named for name in _spellings(node)}
    # A namesake that may be named keeps the name for both, and a longer name shields the shorter ones inside it.
    names |= {name: name for spellings in known.values() for name in spellings}
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?:(?<!{_SPACED_LETTER})|(?=[{HAN}]))(?:{either})(?:(?!{_SPACED_LETTER})|(?<=[{HAN}]))")
    return lambda text: pattern.sub(lambda match: names[match[0]], gate.prose(text))


def _spellings(node: Node) -> list[str]:
    return [node.name, *node.aliases]
