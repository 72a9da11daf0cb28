"""What one document tells of each bearer of a name, and which of its mentions mean different things."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.holders import held_by_span
from explorer.ingest.extract.requisites import Requisite, find_requisites, is_label
from explorer.ingest.resolve.keys import form_key
from explorer.ingest.resolve.namesakes import KIN, UNSTATED, Profile, bearers, profile_of
from explorer.lang import language_of
from explorer.lang.firms import firm_of
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, PRODUCT, Found, Span, overlapping
from explorer.model.evidence import Name, form_id
from explorer.model.identifiers import REGISTRATIONS, Identifier, Trait
from explorer.text import simplified

_KINSHIP = frozenset({"part_of", "owns", "acquired", "invested_in", "founded", "supplies", "lent_to", "partner_of"})


class Particulars:
    """`labels` are the starts of the terms that are only a number or its label."""

    def __init__(self, found: Found, cleaned: Cleaned) -> None:
        text = simplified(cleaned.with_addresses)
        names = {span.start: span.end for span in found.spans if span.type in (PERSON, ORGANIZATION)}
        # A number goes wherever its node goes, so it must come from text that is shown and in force.
        aside = [Span(b.start, b.end, "", "") for b in cleaned.blocks if b.hidden or b.kind == "struck"]
        requisites = find_requisites(text, cleaned.blocks, names)
        requisites = [own for own in requisites if not overlapping(aside, Span(own.start, own.end, "", ""))]
        self.labels = _labels(text, found.spans, requisites)
        spans = [span for span in found.spans if span.start not in self.labels]
        self._at: dict[int, list[Identifier | Trait]] = defaultdict(list)
        self._at.update(held_by_span(requisites, text, cleaned.blocks, spans, found.facts))
        for span in found.spans:
            if span.type == ORGANIZATION:
                self._at[span.start] += _wording(span, cleaned.text)
        for fact in found.facts:
            ends = fact.subject, fact.object
            if fact.type == "located_in" and fact.subject.type == LOCATION and not fact.negated:
                self._at[fact.subject.start] += _region(*ends)
            elif fact.type in _KINSHIP and len({form_key(end.name, ORGANIZATION) for end in ends}) == 1:
                self._mark_kin(ends)

    def _mark_kin(self, ends: Sequence[Span]) -> None:
        """A firm does not own itself, so here the least difference between two names counts."""
        firms = [firm_of(end.name) for end in ends]
        if firms[0][1:] != firms[1][1:]:
            for end, firm in zip(ends, firms, strict=True):
                wording = Trait("legal_form", firm.legal_form or UNSTATED), Trait("trade", firm.trade or UNSTATED)
                self._at[end.start] += [KIN, *wording]

    def added_to(self, name: Name, spans: Iterable[Span]) -> Name:
        traits, identifiers = self._of(spans)
        return name._replace(traits=tuple(traits), identifiers=tuple(identifiers)) if traits or identifiers else name

    def _of(self, spans: Iterable[Span]) -> tuple[list[Trait], list[Identifier]]:
        values = sorted({value for span in spans for value in self._at.get(span.start, ())})
        return [v for v in values if isinstance(v, Trait)], [v for v in values if isinstance(v, Identifier)]

    def namesakes(self, spans: list[Span]) -> list[list[Span]]:
        """The mentions of one name, by bearer. One that fits several means the usual firm, or the last one named."""
        if len(spans) == 1 or sum(bool(self._at.get(span.start)) for span in spans) < 2:
            return [spans]
        found = bearers([self._profile(span) for span in spans])
        if len(found) == 1:
            return [spans]
        definite = [i for i, bearer in enumerate(found) if not any(bearer.rivals < other.rivals for other in found)]
        groups = {index: list(found[index].members) for index in definite}
        for bearer in (bearer for index, bearer in enumerate(found) if index not in groups):
            fitting = [index for index in definite if index not in bearer.rivals]
            for member in bearer.members:
                groups[max(fitting, key=lambda i: _claim(found[i].members, member, spans))].append(member)
        return [[spans[member] for member in group] for group in sorted(map(sorted, groups.values()))]

    def _profile(self, span: Span) -> Profile:
        traits, identifiers = self._of([span])
        # Only their addresses tell one message's two Annas apart.
        is_bare = span.type == PERSON and " " not in span.name
        return profile_of(traits, identifiers).union(own for own in identifiers if is_bare and own.scheme == "email")


def pointers(names: Iterable[Name]) -> Iterator[Name]:
    """Every holder of a number is filed in that number's block too, so that all of them are resolved together."""
    for name in names:
        for number in name.identifiers:
            if number.scheme in REGISTRATIONS or number.scheme == "email":
                form = form_id(f"{number.scheme}:{number.canonical}", name.form)
                yield Name(form, "", "", "", "identifier", mentions=0, stands_for=name.form)


def _labels(text: str, spans: Sequence[Span], requisites: Sequence[Requisite]) -> set[int]:
    numbers = [Span(own.start, own.end, "", "") for own in requisites if own.kind not in ("address", "born", "email")]

    def is_no_name(span: Span) -> bool:
        number, is_term = overlapping(numbers, span), span.type in (CONCEPT, PRODUCT)
        if number:
            return is_term or is_label(text, span.start, number.start)
        return is_term and is_label(text, span.start, span.end)

    return {span.start for span in spans if is_no_name(span)} if numbers else set()


def _claim(members: Sequence[int], member: int, spans: Sequence[Span]) -> tuple[int, int]:
    is_alike = sum(spans[other].name == spans[member].name for other in members)
    if spans[member].type == ORGANIZATION and not is_alike:
        return len(members), -members[0]
    return len(spans) * bool(is_alike), max((other for other in members if other < member), default=-members[0])


def _wording(span: Span, text: str) -> list[Trait]:
    """As this very mention is written, since its name may be that of a fuller one."""
    firm = firm_of(" ".join(text[span.start : span.end].split()))
    return [trait for trait in (Trait("legal_form", firm.legal_form), Trait("trade", firm.trade)) if trait.value]


def _region(place: Span, region: Span) -> list[Trait]:
    path = language_of(region.name).region_path(region.name)
    is_region_itself = language_of(place.name).region_path(place.name)
    return [Trait("region", path)] if path and not is_region_itself else []
