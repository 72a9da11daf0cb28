"""A checklist's entities: the ids of its bugs and requirements are some, and the labels of its fields are none."""

import re
from collections.abc import Iterable

from explorer.ingest.checklist.lines import Case
from explorer.ingest.checklist.vocabulary import CODE, role_of, status_of
from explorer.model.evidence import Findings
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


def without_labels(entities: Findings, profile: Profile) -> Findings:
    """ "Case ID" and "Failed" stand in every test, and would tie them all together."""
    found = (name for name in entities.names if name.type not in profile.entities)
    labels = {name.form for name in found if role_of(name.name) or status_of(name.name)}
    return Findings(
        tuple(name for name in entities.names if name.form not in labels),
        tuple(mention for mention in entities.mentions if mention.form not in labels),
        tuple(each for each in entities.statements if each.subject not in labels and each.object not in labels),
    )
