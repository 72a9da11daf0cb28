"""A chat as Markdown. What people, documents and models wrote stays text: it makes no link, image or HTML."""

import re
from collections.abc import Iterator, Sequence

from explorer.model.chat import Turn
from explorer.model.evidence import place

_MARKUP = re.compile(r"[\\`*_<>\[\]#|~&]")
# An answer keeps its lists, emphasis and [1] marks. Links and images need "](" or a "]:" definition.
_ACTIVE = re.compile(r"[\\<]|(?<=\])[(:]|`(?=``)|~(?=~~)")


def as_markdown(name: str, turns: Sequence[Turn]) -> str:
    return "\n\n".join([f"# {_plain(name)}", *(block for turn in turns for block in _blocks(turn))]) + "\n"


def _blocks(turn: Turn) -> Iterator[str]:
    answer = turn.answer
    yield f"## {_plain(turn.question)}"
    yield _ACTIVE.sub(r"\\\g<0>", answer.flagged())
    for citation in answer.citations:
        yield f"> [{citation.number}] {place(_plain(citation.document), citation.page)}: “{_plain(citation.quote)}”"
    for warning in answer.warnings:
        yield f"**Warning:** {_plain(warning)}"
    yield f"*{_plain(answer.model)}, {answer.strategy}, {turn.time[:16].replace('T', ' ')} UTC*"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
