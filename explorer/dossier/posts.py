"""Who holds which post, and who once did."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from explorer.dossier.wording import Wording, backing, with_asides
from explorer.model.dates import is_over
from explorer.model.facts import Qualifiers
from explorer.model.graph import Hop, Quote
from explorer.model.history import spells_of
from explorer.model.paper import Block, Line, Words, heading
from explorer.text import words

_TYPES = ("leads", "member_of", "works_at")
"""The most senior first."""


class Post(NamedTuple):
    fact: Hop
    value: Qualifiers
    said: Sequence[Quote]


def is_post(fact: Hop) -> bool:
    return fact.relation.type == "leads" or (fact.relation.type in _TYPES and fact.source.type == "person")


def posts(
    say: Wording, facts: Iterable[Hop], denied: Collection[tuple[str, ...]], *, of_firm: bool = False
) -> list[Block]:
    """Those in one firm, or those of one person. The past ones stand under a heading."""
    pairs = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: _TYPES.index(fact.relation.type)):
        pairs[fact.source.id, fact.target.id].append(fact)
    held = [post for own in pairs.values() for post in _distinct(list(_posts_of_one(own)))]
    held.sort(key=lambda post: (_TYPES.index(post.fact.relation.type), not post.value.title))
    # Those whom only an old paper names may have gone, and stand after the others.
    held.sort(key=lambda post: _last_known(post)[:4], reverse=True)
    present, past = list[list[Words]](), list[list[Words]]()
    for post in held:
        fact, quotes, when = post.fact, backing(post.said), say.when(post.value, (quote.date for quote in post.said))
        marks = say("also_denied") * (fact.relation.key[:3] in denied), say.origin(quotes)
        if successor := _successor(post, held):
            when += "; " + say("succeeded", name=successor.fact.source.name, date=successor.value.since)
            quotes += backing(successor.said, 1)
        other = fact.source if of_firm else fact.target
        title = post.value.title or say(f"untitled_{fact.relation.type}")
        row: list[Words] = [Line(with_asides(other.name, *marks), quotes), title, when]
        (past if successor or is_over(post.value) else present).append(row)
    columns = "officer_columns" if of_firm else "post_columns"
    former = say.table(columns, past)
    return [*say.table(columns, present), *([heading(say("past_posts"), 2)] if former else []), *former]


def _posts_of_one(facts: Sequence[Hop]) -> Iterator[Post]:
    """One person may hold several posts in one firm. Leaving the firm ends them all."""
    by_title: dict[str, tuple[Hop, list[Quote]]] = {}
    for fact in facts:
        titles = {quote.qualifiers.title.casefold() for quote in fact.quotes if quote.qualifiers.title}
        # "Leads it since 2019" dates the one post at its head, but "joined in 2010" dates no post.
        usual = min(titles) if len(titles) == 1 and fact.relation.type != "works_at" else fact.relation.type
        for quote in fact.quotes:
            by_title.setdefault((quote.qualifiers.title or usual).casefold(), (fact, []))[1].append(quote)
        if not fact.quotes:
            yield Post(fact, fact.relation.qualifiers, ())
    left = [quote for quote in by_title["works_at"][1] if quote.qualifiers.ended] if "works_at" in by_title else []
    for title, (fact, own) in by_title.items():
        # With no title and no date, it says no more than the person's other posts of that kind do.
        others = [by for other, (by, _) in by_title.items() if other != title]
        is_implied = title in _TYPES and (fact in others or (title == "works_at" and others))
        for value, said, _ in spells_of(list(dict.fromkeys([*own, *left]))):
            if not set(own).isdisjoint(said) and not (is_implied and not value.since):
                yield Post(fact, value, said)


def _distinct(own: Sequence[Post]) -> Iterator[Post]:
    """Without an undated "chief executive" beside a "chairman and chief executive" that is no older."""
    present = [(post, set(words(post.value.title or ""))) for post in own if not is_over(post.value)]
    for post in own:
        title = set(words(post.value.title or ""))
        # One word may be another post altogether: a director is not a finance director.
        is_part = len(title) > 1 and any(title < more and _last_known(by) >= _last_known(post) for by, more in present)
        if post.value.since or is_over(post.value) or not is_part:
            yield post


def _last_known(post: Post) -> str:
    if is_over(post.value) and post.value.until:
        return post.value.until
    return max(filter(None, (post.value.since, *(quote.date for quote in post.said))), default="")


def _successor(post: Post, others: Iterable[Post]) -> Post | None:
    """Whoever took the same post at the head of the firm after this holder was last heard of."""
    if post.fact.relation.type != "leads" or is_over(post.value) or not (last := _last_known(post)):
        return None
    later = [
        other
        for other in others
        if other.fact.relation.key[1:] == post.fact.relation.key[1:]
        and other.fact.source.id != post.fact.source.id
        and (other.value.title or "").casefold() == (post.value.title or "").casefold()
        and (other.value.since or "") > last + "~"
    ]
    return min(later, key=lambda other: other.value.since or "", default=None)
