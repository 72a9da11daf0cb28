"""What the card adds to the graph: parties tied to their document and to each other, and one document to another."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from explorer.ingest.card.reading import Card
from explorer.ingest.card.title import number_after
from explorer.ingest.resolve.keys import form_key
from explorer.lang.card_rules import AGREEMENTS
from explorer.model.card import Party
from explorer.model.evidence import Findings, Name, document_form, form_id
from explorer.model.facts import Qualifiers, Statement
from explorer.model.graph import AMENDS, ANNEX_OF, PARTY_TO
from explorer.model.packed import packed
from explorer.text import fold, words

_CITED_WITHIN, _CITATION = 4_000, 90
_MOST_TIED = 6
_TELLING_NUMBER = 4


def party_forms(card: Card, entities: Findings) -> dict[str, Party]:
    """Each party by its form: that of its name, or else of the name found where the paper introduces it."""
    by_key = {name.key: name.form for name in entities.names}
    forms: dict[str, Party] = {}
    for side, party in zip(card.sides, card.parties, strict=True):
        there = (mention.form for mention in entities.mentions if side.start < mention.end and mention.start < side.end)
        if form := by_key.get(form_key(side.name, side.type)) or next(there, None):
            forms.setdefault(form, party)
    return forms


def with_standing(entities: Findings, parties: dict[str, Party], card: Card) -> Findings:
    if not parties and card["kind"] not in AGREEMENTS:
        return entities
    names = (name._replace(standing="party" if name.form in parties else "background") for name in entities.names)
    return Findings(packed(names), entities.mentions, entities.statements)


def card_findings(card: Card, parties: dict[str, Party], path: str) -> Findings:
    document = document_form(path)
    statements = [
        Statement(form, PARTY_TO, document, party.start, party.end, origin="structure", qualifiers=_as(party.role))
        for form, party in parties.items()
    ]
    statements += _between_parties(card, parties)
    names: dict[str, Name] = {}
    if card["kind"] == "contract":
        for form in _references(card, card["number"], card["date"], card["title"]):
            names[form] = Name(form, "", "", "", "document", mentions=0, stands_for=document, origin="structure")
    elif card["kind"] in AGREEMENTS:
        relation = AMENDS if card["kind"] == "amendment" else ANNEX_OF
        for form, start, end in _cited(card):
            names[form] = Name(form, "", "", "", "document", mentions=0, origin="structure")
            statements.append(Statement(document, relation, form, start, end, origin="structure"))
    return Findings(tuple(names.values()), (), tuple(statements))


def _as(role: str) -> Qualifiers:
    return Qualifiers(title=role or None)


def _between_parties(card: Card, parties: dict[str, Party]) -> Iterator[Statement]:
    """The fact that their roles state. The sides of a contract whose roles state none have still made it."""
    if not 2 <= len(parties) <= _MOST_TIED:
        return
    dated = next((value for value in card.values if value.field == "date"), None)
    qualifiers = Qualifiers(
        since=dated.value if dated and dated.basis == "text" and card["kind"] == "contract" else None
    )

    def stated(subject: str, relation: str, object: str) -> Statement:
        first, second = sorted((parties[subject], parties[object]), key=lambda party: party.start)
        return Statement(subject, relation, object, first.start, max(first.end, second.end), qualifiers=qualifiers)

    tied = set()
    for subject, object in permutations(parties, 2):
        for tie in card.rules.ties:
            roles = (tie.subject, parties[subject].role), (tie.object, parties[object].role)
            if all(re.fullmatch(pattern, role, re.IGNORECASE) for pattern, role in roles):
                tied.add(frozenset((subject, object)))
                yield stated(subject, tie.relation, object)
    if card["kind"] in AGREEMENTS:
        pairs = (pair for pair in combinations(sorted(parties), 2) if frozenset(pair) not in tied)
        yield from (stated(subject, "contracted_with", object) for subject, object in pairs)


def _references(card: Card, number: str, date: str, title: str) -> list[str]:
    """The ways to tell one agreement from all others. A short number, such as 1, needs its date or a party."""
    number = "".join(words(number))
    parties = [form_key(side.name, side.type) for side in card.sides]
    keys: list[Sequence[str]] = []
    if number:
        keys += [(number, date)] if date else []
        keys += [(number, party) for party in parties]
        keys += [(number,)] if len(number) >= _TELLING_NUMBER else []
    if date:
        keys += [(date, *sorted(parties))] if parties else []
        keys += [(date, *words(title)[-2:])] if title else []
    return [form_id(f"reference:{fold('|'.join(key))}", "") for key in keys]


def _cited(card: Card) -> Iterator[tuple[str, int, int]]:
    """The first agreement that the paper names by a number or a date."""
    page, rules = card.page, card.rules
    for citation in re.compile(rules.cites, re.IGNORECASE).finditer(page.text, 0, _CITED_WITHIN):
        line_start, line_end = page.line_around(*citation.span())
        start, end = citation.start(), min(line_end, citation.end() + _CITATION)
        number = number_after(rules.number_sign, page.text, start, end)
        dates = (date.iso for date in rules.find_dates(page.text[start:end]))
        date = next((iso for iso in dates if iso != card["date"]), "")
        if number or date:
            _, first, last = page.quote(line_start, line_end)
            # A sister contract may have the same date and title, so those decide only where nothing else can.
            title = "" if card.sides else citation[0]
            references = _references(card, number["number"] if number else "", date, title)
            by_date = _references(card, "", date, title) if number else []
            yield from ((form, first, last) for form in references if form not in by_date)
            return
