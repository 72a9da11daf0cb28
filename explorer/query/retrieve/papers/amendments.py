"""An amendment stands above the rule that it changes."""

import re
from dataclasses import replace

from explorer.messages import Message
from explorer.model.evidence import Passage
from explorer.model.search import Filter, Hit
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.papers.sentences import held, text_of
from explorer.query.retrieve.papers.wanted import Wanted
from explorer.store.protocol import Store

_CLAUSE_NUMBER = re.compile(r"(?m)^(?:[^\W\d]+ )?(\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=\.? ))")
_RULES_READ, _MOST_PASSAGES = 5, 200
_ENOUGH_SHARE = 0.7


def amendments_first(
    store: Store, catalogue: Catalogue, hits: list[Hit], wanted: Wanted, within: Filter | None
) -> tuple[list[Hit], dict[str, str]]:
    """The hits, and for each amending passage among them the id of the passage that it changes."""
    amending: dict[str, str] = {}
    for rule in hits[:_RULES_READ] if catalogue.amendments else ():
        paths = [
            path for path in catalogue.amendments.get(rule.passage.document, ()) if path in catalogue.allowed(within)
        ]
        for ids in catalogue.passages(paths).values():
            passages = store.evidence.passages(store.search.measure(ids[:_MOST_PASSAGES], [], None, within).ids)
            change = _change_of(rule.passage, [passages[id_] for id_ in ids if id_ in passages], wanted)
            if change and change.id not in amending:
                amending[change.id] = rule.passage.id
                hits = _above(hits, change, rule)
    return hits, amending


def _change_of(rule: Passage, passages: list[Passage], wanted: Wanted) -> Passage | None:
    """The one that cites the rule's clause, or else says about as much of the question as the rule does."""
    share, start = _best_sentence(rule, wanted)
    line_end = rule.text.find("\n", start) % (len(rule.text) + 1)
    number = [*_CLAUSE_NUMBER.findall(rule.context), *_CLAUSE_NUMBER.findall(rule.text, 0, line_end)][-1:]
    # At the start of a line, the number is the amendment's own.
    cites = re.compile(rf"(?<=[^\W\d][ .]){re.escape(number[0])}(?!\.?\d)" if number and "." in number[0] else "(?!)")
    worths = [_best_sentence(own, wanted)[0] + share * bool(cites.search(own.text)) for own in passages]
    best = max(worths, default=0)
    return passages[worths.index(best)] if best > 0 and best >= _ENOUGH_SHARE * share else None


def _best_sentence(passage: Passage, wanted: Wanted) -> tuple[float, int]:
    sentences = text_of(passage).sentences
    shares = wanted.covered(held([sentence.key for sentence in sentences], wanted.phrases))
    return float(shares.max()), sentences[int(shares.argmax())].start


def _above(hits: list[Hit], change: Passage, rule: Hit) -> list[Hit]:
    ids = [hit.passage.id for hit in hits]
    at, own = ids.index(rule.passage.id), ids.index(change.id) if change.id in ids else len(ids)
    found = hits[own] if own < len(ids) else Hit(change, rule.score)
    why = (Message("amends {file}", file=rule.passage.document), *found.why)
    others = [hit for hit in hits if hit is not found]
    others.insert(min(at, own), replace(found, score=max(found.score, rule.score), why=why))
    return others
