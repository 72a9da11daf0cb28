"""One page on an entity, as a `Paper`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date

from explorer.dossier.names import names
from explorer.dossier.owners import holdings, owners
from explorer.dossier.posts import is_post, posts
from explorer.dossier.reading import Naming, Reader
from explorer.dossier.timeline import events_in, timeline_blocks
from explorer.dossier.wording import Wording, backing, values_told
from explorer.graph.ownership import PURCHASES, holder_and_held
from explorer.model.conflicts import Conflict
from explorer.model.facts import Qualifiers
from explorer.model.graph import WROTE_TO, Hop, Node
from explorer.model.paper import Block, Line, Paper, Words, heading, remark
from explorer.model.schema import SCHEMA

_AGENTS = ("person", "organization")
_NOT_DEALINGS = ("spouse_of", "parent_of", "relative_of", "studied_at", "founded", "member_of", "part_of", "is_a")


def dossier(reader: Reader, say: Wording, subject: Node, conflicts: Sequence[Conflict]) -> Paper:
    """A section that such an entity is expected to have is there even if it is empty, and says so."""
    facts, namings = reader.facts([subject.id]), reader.documents([subject])
    denials = [fact for fact in facts if fact.relation.negated]
    denied = {fact.relation.key[:3] for fact in denials}
    disputed = {side.relation.key for conflict in conflicts for side in conflict.sides}
    undisputed = [fact for fact in denials if fact.relation.key not in disputed]
    stated = [fact for fact in facts if not fact.relation.negated]
    held = [fact for fact in stated if is_post(fact)]
    rest = [f for f in stated if not is_post(f) and (f.relation.type in PURCHASES or not holder_and_held(f))]
    own_papers = [each for each in namings if _is_party(subject, each)]
    is_firm, is_agent = subject.type == "organization", subject.type in _AGENTS
    sections = {
        "names": (names(reader, say, subject, namings), False),
        "owners": (owners(reader, say, subject), is_firm),
        "holdings": (holdings(reader, say, subject), is_agent),
        "officers": (posts(say, [f for f in held if f.target.id == subject.id], denied, of_firm=True), is_firm),
        "posts": (posts(say, [f for f in held if f.source.id == subject.id], denied), subject.type == "person"),
        "dealings": (_listed(say, filter(_is_dealing, rest), denied), is_agent),
        "other_facts": (_listed(say, (fact for fact in rest if not _is_dealing(fact)), denied), False),
        "timeline": (timeline_blocks(say, events_in(reader, say, facts, own_papers).events), True),
        "disputes": ([*_conflicts(reader, say, conflicts), *_listed(say, undisputed, ())], True),
        "documents": (_documents(reader, say, subject, namings), True),
    }
    blocks: list[Block] = []
    for key, (own, is_expected) in sections.items():
        if own and own[0].kind == "heading":
            blocks += [heading(say(key)), remark(say("none_now")), *own]
        elif own or is_expected:
            blocks += [heading(say(key)), *(own or [remark(say("nothing"))])]
    about = say("subtitle", type=say.term(subject.type), documents=len(namings), today=date.today())
    return Paper(subject.name, blocks, about, say.language)


def _is_party(subject: Node, naming: Naming) -> bool:
    return any(party.node == subject.id for party in naming.document.parties)


def _is_dealing(fact: Hop) -> bool:
    is_between_agents = fact.source.type in _AGENTS and fact.target.type in _AGENTS
    # A state may sue or be supplied, and it is a place.
    is_about_money = (type := fact.relation.type) in SCHEMA and "amount" in SCHEMA[type].takes
    return is_about_money or (is_between_agents and type not in _NOT_DEALINGS)


def _listed(say: Wording, facts: Iterable[Hop], denied: Collection[tuple[str, ...]]) -> list[Block]:
    """Messages come last, since there may be no end of them."""
    facts = sorted(facts, key=lambda fact: fact.relation.type == WROTE_TO)
    return say.bullets([line for fact in facts for line in _lines(say, fact, fact.relation.key[:3] in denied)])


def _lines(say: Wording, fact: Hop, is_denied: bool) -> Iterator[Line]:
    doubt = say("also_denied") * is_denied
    if fact.relation.type == WROTE_TO and fact.quotes:
        sent = sorted(fact.quotes, key=lambda quote: quote.qualifiers.since or "")
        days = [day for quote in sent if (day := quote.qualifiers.since)]
        count, period = say("messages", count=fact.relation.support), " – ".join(dict.fromkeys(days[:1] + days[-1:]))
        yield Line(say.fact(fact, Qualifiers(), count, period, doubt), (sent[0], sent[-1]))
    else:
        for value, said in reversed(values_told(fact)):
            yield Line(say.fact(fact, value, doubt, say.origin(said)), backing(said))


def _conflicts(reader: Reader, say: Wording, conflicts: Sequence[Conflict]) -> list[Block]:
    rows: list[list[Words]] = []
    for conflict in conflicts:
        facts = (Hop(s.relation, reader.named(s.source), reader.named(s.target), s.quotes) for s in conflict.sides)
        sides = [say.fact(fact, fact.relation.qualifiers, fact.quotes[0].document) for fact in facts]
        quotes = tuple(side.quote for side in conflict.sides)
        rows.append([Line(say(f"conflict_{conflict.kind}"), strong=True), Line("\n".join(sides), quotes)])
    return say.table("conflict_columns", rows)


def _documents(reader: Reader, say: Wording, subject: Node, namings: Sequence[Naming]) -> list[Block]:
    """The latest first. Where there are too many, those that say most of it."""
    telling = sorted(namings, key=lambda each: (not _is_party(subject, each), -len(each.mentions)))[: say.limit]
    sources = reader.sources(telling)
    rows: list[list[Words]] = [
        [document.date or "", Line(say.document(document), sources[document.path]), str(len(mentions))]
        for document, mentions in sorted(telling, key=lambda each: each.document.date or "", reverse=True)
        if document.path in sources
    ]
    return say.table("document_columns", rows, len(namings))
