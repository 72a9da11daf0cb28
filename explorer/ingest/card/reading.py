"""A document's card: its title, kind, date, number and parties, each with the words that say so."""

import re
from dataclasses import dataclass

from explorer.ingest.card.date import date_in_name, date_in_text
from explorer.ingest.card.page import Page
from explorer.ingest.card.title import kind_by_form, own_number, title_and_kind
from explorer.lang import LANGUAGES
from explorer.lang.card_rules import SENDER, CardRules, Side
from explorer.lang.detection import main_languages
from explorer.lang.found import PERSON
from explorer.model.card import CardValue, Field, Party
from explorer.model.parsed import Parsed

_SAMPLE, _OPENING = 4_000, 1_500


@dataclass(frozen=True, slots=True)
class Card:
    """`sides` are the `parties` as the extractors need them, and `rules` those of the language that it was read in."""

    page: Page
    rules: CardRules
    values: tuple[CardValue, ...]
    sides: tuple[Side, ...]

    def __getitem__(self, field: Field) -> str:
        return next((value.value for value in self.values if value.field == field), "")

    @property
    def parties(self) -> tuple[Party, ...]:
        return tuple(Party(side.name, side.role, *self.page.quote(*self._introduction(side))) for side in self.sides)

    def _introduction(self, side: Side) -> tuple[int, int]:
        if side.reach > side.end:
            return side.start, side.reach
        return self.page.line_around(side.start, side.end)


def read_card(parsed: Parsed, path: str, *, is_checklist: bool = False) -> Card:
    """A paper in two languages is read in the one that tells more."""
    page = Page(parsed)
    readings = [_read(parsed, page, language.card_rules()) for language in main_languages(page.text[:_SAMPLE])]
    card = max(readings, key=lambda card: (len(card.sides), len(card.values)))
    values = list(card.values)
    if not card["kind"]:
        values += kind_by_form(parsed, is_checklist)
    if not card["date"]:
        named = any(map(str.isdigit, path)) and date_in_name(path, (other.card_rules() for other in LANGUAGES))
        if named:
            values.append(named)
        elif parsed.created:
            values.append(CardValue("date", parsed.created, "properties"))
    return Card(page, card.rules, tuple(values), card.sides)


def _in_usual_case(side: Side, text: str) -> Side:
    """A preamble shouts its names. Elsewhere the paper may write them as they are."""
    if not any(word.isupper() and len(word) > 3 for word in side.name.split()):
        return side
    written = (found[0] for found in re.finditer(re.escape(side.name), text, re.IGNORECASE) if not found[0].islower())
    return side._replace(name=min(written, key=lambda name: sum(map(str.isupper, name)), default=side.name))


def _given_roles(page: Page, rules: CardRules) -> list[Side]:
    """An excerpt has no title, but it still says whom its roles mean."""
    opening = page.text[:_OPENING]
    sides = rules.find_sides(opening, "contract") if re.search(rules.definition, opening) else []
    return [s for s in sides if s.role and (rules.is_everyday(s.role) or re.fullmatch(rules.itself, s.role))]


def _read(parsed: Parsed, page: Page, rules: CardRules) -> Card:
    declared = [CardValue("date", parsed.date, "header")] if parsed.date else []
    if parsed.mail:
        senders = (Side(a.start, a.end, PERSON, a.name or a.email, SENDER) for a in parsed.mail.senders)
        return Card(page, rules, (CardValue("kind", "mail", "header"), *declared), tuple(senders))
    values = title_and_kind(page, rules)
    title = next((value for value in values if value.field == "title"), None)
    kind = values[-1].value if values else ""
    found = rules.find_sides(page.text, kind) or ([] if kind else _given_roles(page, rules))
    sides = [_in_usual_case(side, page.text) for side in found]
    if not kind and len(sides) > 1:
        values.append(page.value("kind", kind := "contract", sides[0].start, sides[0].reach))
    if kind:
        values += own_number(page, rules, title)
    date = declared[0] if declared else date_in_text(page, rules, kind, title, sides)
    return Card(page, rules, (*values, *filter(None, [date])), tuple(sides))
