"""Gherkin: a feature is a level, a rule is one below it, and each scenario is a test."""

import re
from collections.abc import Iterator

from explorer.ingest.checklist.cases import Draft
from explorer.ingest.checklist.lines import Line, with_tags
from explorer.ingest.checklist.vocabulary import CODE, GHERKIN, says

_FIELD_OF = {"given": "preconditions", "when": "steps", "then": "expected"}
_KEYWORD = re.compile(r"(?P<word>[^:：]{2,30})[:：]\s*")
_QUOTES = ('"""', "```")


def is_gherkin(text: str) -> bool:
    """Whether it opens as a feature file does, and has scenarios."""
    lines = [line for line in map(str.strip, text[:20_000].splitlines()) if line and line[0] not in "#@"]
    kinds = [_keyword(line)[0] for line in lines]
    if not kinds or "scenario" not in kinds:
        return False
    return kinds[0] == "feature" or (kinds[0] in ("scenario", "background") and any(map(_step, lines)))


def scenarios(source: Line, rank: int) -> Iterator[Line]:
    """A feature gets a heading of that `rank`. An outline is one test, with its examples as data."""
    draft, tags, role, is_quoted = None, list[Line](), "description", False
    for found in re.finditer(r"\S.*", source.text):
        line = source.part(*found.span())
        is_quoted ^= line.text.startswith(_QUOTES)
        kind, length = ("", 0) if is_quoted else _keyword(line.text)
        if line.text.startswith("@") and not is_quoted:
            tags.append(line)
            continue
        if kind and kind != "examples":
            yield from draft.lines() if draft else ()
            draft, role = None, "description"
        name = line.part(length) if line.text[length:].strip() else line
        # An issue's key stays in the text, where it is found as any other is.
        keys = [each for each in tags if kind and re.search(CODE, each.text)]
        own = [tag for each in tags for tag in re.findall(r"@(\S+)", each.text) if not re.search(CODE, tag)]
        tags = [] if kind else tags
        if kind in ("feature", "rule"):
            yield with_tags(name, own).made("heading", rank + (kind == "rule"))
            yield from keys
        elif kind == "scenario":
            draft = Draft(name, tags=own, details=keys)
        elif draft:
            role = "data" if kind else role if is_quoted else _FIELD_OF.get(_step(line.text), role)
            draft.tags += own if kind else []
            draft.add(role, "" if kind or line.text.startswith("#") else line.text)
            draft.details += [*keys, line]
        else:
            yield line
    yield from draft.lines() if draft else ()


def _keyword(text: str) -> tuple[str, int]:
    if found := _KEYWORD.match(text):
        for kind in ("feature", "rule", "background", "scenario", "examples"):
            if says(GHERKIN[kind], found["word"]):
                return kind, found.end()
    return "", 0


def _step(text: str) -> str:
    words = text.casefold()
    for kind in _FIELD_OF:
        # Chinese puts no space after a keyword.
        if (found := GHERKIN[kind].match(words)) and (words[found.end() :][:1].isspace() or not found[0].islower()):
            return kind
    return ""
