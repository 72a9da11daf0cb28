"""The ids of bugs and requirements in a checklist, as patterns for the profile's own entity types."""

import re
from collections.abc import Iterable

from explorer.ingest.checklist.lines import Case
from explorer.ingest.checklist.vocabulary import CODE
from explorer.profile import EntityRule, Profile

_ID = re.compile(rf"(?<![\w-])(?:(?i:{CODE})|#\d+|[A-Z]{{1,4}}\d+(?:\.\d+)*)(?![\w-])")
_USUAL = {
    "bug": r"(?i:BUG|DEF|DEFECT|ISSUE)[-_]\d+",
    "requirement": r"(?:REQ|N?FR|US|SRS)(?:-[A-Z]+)?[-_]\d+(?:\.\d+)*",
}


def with_references(profile: Profile, cases: Iterable[Case]) -> Profile:
    """Whatever a bug's or a requirement's field holds is one, wherever else the document names it."""
    found: dict[str, set[str]] = {kind: set() for kind in _USUAL}
    for case in cases:
        for role, value in case.fields:
            if role in found:
                found[role].update(_ID.findall(value))
    entities = dict(profile.entities)
    for kind, usual in _USUAL.items():
        # BUG-12 among a test's references is still a bug.
        own = sorted(id for id in found[kind] if not any(re.fullmatch(other, id) for other in _USUAL.values()))
        pattern = re.compile(rf"(?<![\w-])(?:{'|'.join((usual, *map(re.escape, own)))})(?![\w-]|\.\d)")
        rule = entities.get(kind, EntityRule())
        entities[kind] = rule.model_copy(update={"patterns": (*rule.patterns, pattern)})
    return profile.model_copy(update={"entities": entities})
