"""In a formal paper capitals mark its own terms, its captions and its boilerplate, and seldom a name."""

import re
from collections.abc import Collection, Iterable
from itertools import chain

from explorer.ingest.card.reading import Card
from explorer.ingest.resolve.keys import SCOPE, form_of
from explorer.lang import ANY, language_of
from explorer.lang.card_rules import AGREEMENTS, ISSUED
from explorer.lang.found import CONCEPT, EVENT, LOCATION, ORGANIZATION, PERSON, PRODUCT, WORK
from explorer.lang.tokens import name_key
from explorer.model.evidence import Findings, Mention, Name
from explorer.model.facts import Statement
from explorer.model.graph import NOT_FACTS
from explorer.model.packed import packed
from explorer.text import stretches, words

_WORD = re.compile(r"[^\W\d_]+")
_GOES_ON = re.compile(r"[\w,][ (“\"«]+$")
_LONGEST_ABBREVIATION = 5
_RULES_TYPES = frozenset({PERSON, ORGANIZATION, LOCATION, CONCEPT, WORK, EVENT, PRODUCT})
_DEALINGS = frozenset({"supplies", "lent_to", "owns", "acquired", "part_of", "created", "uses"})
_FORMAL = frozenset({*AGREEMENTS, *ISSUED, "invoice", "ruling"})


def without_boilerplate(findings: Findings, card: Card, parties: Collection[str], path: str) -> Findings:
    """A term that the paper defines stays its own, and what is only capitalised goes. `parties` are forms."""
    if card["kind"] not in _FORMAL and (card["kind"] or not card.sides):
        return findings
    usage = _Usage(card, findings.mentions)
    in_facts = {end for s in findings.statements if s.type not in NOT_FACTS for end in (s.subject, s.object)}
    defined_alike = {form for name in findings.names if name.stands_for for form in (name.form, name.stands_for)}
    kept: dict[str, Name] = {}
    for name in findings.names:
        is_region = name.type == LOCATION and language_of(name.name).region_path(name.name)
        if name.form in parties or name.identifiers or is_region or name.type not in _RULES_TYPES:
            kept[name.form] = name
        elif usage.is_role(name.name) or re.fullmatch(card.rules.itself, name.name, re.IGNORECASE):
            continue
        elif name.form not in defined_alike and usage.is_own_term(name):
            key = name.key.partition(SCOPE)[0] + SCOPE + path
            kept[name.form] = name._replace(form=form_of(key), key=key, type=CONCEPT, salience=min(name.salience, 1))
        elif name.form in defined_alike or not usage.is_only_capitalised(name, name.form in in_facts):
            kept[name.form] = name
    # What a paper says of its own terms and of everyday things is a clause, and seldom a fact about the world.
    terms = {form for form, name in kept.items() if name.form != form or name.name.islower()}
    statements = (s for s in findings.statements if s.type in NOT_FACTS or terms.isdisjoint((s.subject, s.object)))
    if card["kind"] in AGREEMENTS:
        others = {form for form, name in kept.items() if form not in parties and _is_named_in_law(name)}
        statements = (s for s in statements if not others.isdisjoint((s.subject, s.object)) or not _is_duty(s, card))
    return _only(Findings(findings.names, findings.mentions, packed(statements)), kept)


def _is_duty(statement: Statement, card: Card) -> bool:
    """A party that must supply a copy of a notice is no supplier."""
    clause = card.page.text[statement.start : statement.end]
    return statement.type in _DEALINGS and bool(re.search(card.rules.obliges, clause, re.IGNORECASE))


def _is_named_in_law(name: Name) -> bool:
    return _has_legal_form(name) or name.type == PERSON


class _Usage:
    """How the document itself writes its words."""

    def __init__(self, card: Card, mentions: Iterable[Mention]) -> None:
        self._text = text = card.page.text
        self._is_everyday, self._is_agreement = card.rules.is_everyday, card["kind"] in AGREEMENTS
        self._roles = {name_key(side.role) for side in card.sides if side.role}
        self._usual_role = re.compile("|".join(f"{tie.subject}|{tie.object}" for tie in card.rules.ties), re.IGNORECASE)
        self._defined = {name_key(found["term"]) for found in re.finditer(card.rules.definition, text)}
        written = set(chain.from_iterable(map(_WORD.findall, stretches(text))))
        self._in_lower_case = {name_key(word) for word in written if word.islower()}
        self._inside_sentences = {m.form for m in mentions if _GOES_ON.search(text, max(0, m.start - 3), m.start)}

    def is_role(self, name: str) -> bool:
        return name_key(name) in self._roles or bool(self._usual_role.fullmatch(name))

    def is_own_term(self, name: Name) -> bool:
        """A defined "Territory" is one, as is an agreement's "Steering Committee". A name's short form is not."""
        own = _telling_words(name)
        if name.name.islower() or not own or _has_legal_form(name):
            return False
        if name_key(name.name) in self._defined:
            return name.type not in (PERSON, ORGANIZATION, LOCATION) or self._is_everyday(own[-1])
        if self._is_agreement and self.is_role(own[0]) and all(map(self._is_everyday, own[1:])):
            return True
        return self._is_agreement and name.type == ORGANIZATION and len(own) > 1 and all(map(self._is_small, own))

    def is_only_capitalised(self, name: Name, is_in_fact: bool) -> bool:
        own = _telling_words(name)
        if name.name == name.name.lower() or _has_legal_form(name):
            return False
        if not own:
            return name.type != ORGANIZATION
        is_shouted = all(spelling.isupper() for spelling in name.spellings)
        if len(own) == 1 and name.type == CONCEPT and len(own[0]) > _LONGEST_ABBREVIATION and not is_in_fact:
            return is_shouted or name.form not in self._inside_sentences or self._is_everyday(own[0])
        small = list(map(self._is_small, own))
        if not all(is_small or self._is_everyday(word) for word, is_small in zip(own, small, strict=True)):
            return False
        if name.type == LOCATION:
            return all(small) or any(map(str.isdigit, name.name))
        if name.type in (PERSON, ORGANIZATION):
            is_whole = len(own) > 1 and (name.type == ORGANIZATION or is_in_fact or not small[0])
            is_headline = is_shouted and len(name.name) > _LONGEST_ABBREVIATION and not is_in_fact
            return is_headline or (any(small) and not is_whole) or (not is_in_fact and self._is_caption(name.name))
        return not is_in_fact or all(small)

    def _is_caption(self, name: str) -> bool:
        """The paper also writes the whole of it in small letters, or has it as a heading and never after "the"."""
        after_article = any(f"{article} {name}" in self._text for article in ANY.grammar.articles)
        return f" {name.lower()}" in self._text or (f"\n{name}\n" in self._text and not after_article)

    def _is_small(self, word: str) -> bool:
        return name_key(word) in self._in_lower_case


def _telling_words(name: Name) -> list[str]:
    """Without the letters and Roman numerals that number a part."""
    return [word for word in _WORD.findall(name.name) if not re.fullmatch("[A-Z]|[IVX]+", word)]


def _has_legal_form(name: Name) -> bool:
    return " " in name.name and not ANY.names.legal_forms.isdisjoint(words(name.name))


def _only(findings: Findings, kept: dict[str, Name]) -> Findings:
    """`kept` has the names that stay, by the forms that they had."""
    forms = {old: name.form for old, name in kept.items()}
    names = {name.form: name._replace(stands_for=forms.get(name.stands_for, "")) for name in kept.values()}
    return Findings(
        tuple(names.values()),
        packed(mention._replace(form=forms[mention.form]) for mention in findings.mentions if mention.form in forms),
        packed(
            statement._replace(subject=forms[statement.subject], object=forms[statement.object])
            for statement in findings.statements
            if statement.subject in forms and statement.object in forms
        ),
    )
