"""Dated facts and documents, oldest first."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape

from explorer.dossier.reading import Naming, Reader
from explorer.dossier.wording import Wording, backing, values_told
from explorer.export.lettering import text_width
from explorer.export.tables import printable
from explorer.graph.palette import DENIAL
from explorer.graph.time_axis import ENDING, Axis, framing, span_of
from explorer.model.dates import is_date
from explorer.model.facts import Qualifiers
from explorer.model.graph import WROTE_TO, Hop, Node
from explorer.model.paper import Block, Line, picture
from explorer.model.timeline import Event, Timeline

_WIDTH, _HEIGHT, _LETTERS, _WIDEST_FONT = 900, 290, 12.5, 1.08
_INKS = {"start": "#1f5fc4", "end": ENDING, "denial": DENIAL, "document": "#7d8798"}
_INKS |= {"text": "#1d2430", "muted": "#515b6b", "rule": "#e1e5eb"}


def timeline_of(reader: Reader, say: Wording, subjects: Sequence[Node] | None) -> Timeline:
    """Of these nodes, or of all. A document brings the facts that it states."""
    namings = reader.documents(subjects)
    if subjects and any(node.role == "document" for node in subjects):
        ids = {node.id for node in subjects}
        papers = {each.document.path for each in reader.documents([n for n in subjects if n.role == "document"])}
        facts = [
            fact
            for fact in reader.facts(None)
            if ids & {fact.source.id, fact.target.id} or any(quote.document in papers for quote in fact.quotes)
        ]
    else:
        facts = reader.facts(None if subjects is None else [node.id for node in subjects])
    return events_in(reader, say, facts, namings)


def events_in(reader: Reader, say: Wording, facts: Sequence[Hop], namings: Sequence[Naming]) -> Timeline:
    # A message is one event, however many it went to.
    of_facts = [list(_fact_events(say, fact)) for fact in facts if fact.relation.type != WROTE_TO or not fact.quotes]
    dated = [naming for naming in namings if is_date(naming.document.date)]
    sources = reader.sources(dated, dated=True)
    events = [event for own in of_facts for event in own]
    events += [
        Event(document.date, say.document(document), sources[document.path], "document")
        for document, _ in dated
        if document.date and document.path in sources
    ]
    events.sort(key=lambda event: (event.date, event.kind != "end", event.kind == "document", event.text))
    return Timeline(events, of_facts.count([]), len(namings) - len(dated))


def timeline_blocks(say: Wording, events: Sequence[Event]) -> list[Block]:
    """The axis and the list. The picture leaves the laptop only with all that it shows."""
    rows = [(event.date, Line(event.text, event.quotes)) for event in events]
    quotes = [quote for event in events for quote in event.quotes]
    drawn = [picture(_svg(say, events), say("axis"), quotes)] if len({event.date for event in events}) > 1 else []
    return [*drawn, *say.table("event_columns", rows)]


def _fact_events(say: Wording, fact: Hop) -> Iterator[Event]:
    told: dict[tuple[str, str], Event] = {}
    for value, said in values_told(fact):
        for day, field in ((value.since, "since"), (value.until, "until")):
            if not is_date(day):
                continue
            # Only what the sentences with this date say: the share that another gives may be of another time.
            quotes = [quote for quote in said if getattr(quote.qualifiers, field) == day]
            parts = {name: part for quote in reversed(quotes) for name, part in quote.qualifiers.stated.items()}
            then = (Qualifiers(**parts) if quotes else value)._replace(since=None, until=None, ended=False)
            words = say.fact(fact, then, say.origin(quotes))
            if field == "until":
                event = Event(day, say("ended", fact=words), backing(quotes), "end")
            else:
                is_event = fact.relation.type in say.schema and say.schema[fact.relation.type].event
                event = Event(
                    day, words if is_event or fact.relation.negated else say("began", fact=words), backing(quotes)
                )
            told.setdefault((day, event.text), event._replace(kind="denial") if fact.relation.negated else event)
    yield from told.values()


def _svg(say: Wording, events: Sequence[Event]) -> str:
    shown = framing(list(map(span_of, events)))
    axis = Axis(
        events,
        shown,
        (_WIDTH, _HEIGHT),
        partial(text_width, size=_WIDEST_FONT * _LETTERS),
        lambda count: say("events", count=count),
    )
    parts = []
    for shape in axis.shapes:
        y, ink = shape.y - axis.top, _INKS[shape.ink]
        if shape.text:
            x, anchor = (shape.x + shape.width, "end") if shape.leads_up else (shape.x, "start")
            place = f'x="{x:.1f}" text-anchor="{anchor}" y="{y + shape.height / 2 + 0.35 * _LETTERS:.1f}"'
            parts.append(f'<text {place} fill="{ink}">{escape(printable(shape.text))}</text>')
        else:
            box = f'x="{shape.x:.1f}" y="{y:.1f}" width="{shape.width:.1f}" height="{shape.height:.1f}"'
            parts.append(f'<rect {box} rx="{shape.corner:.1f}" fill="{ink}" opacity="{shape.opacity}"/>')
    height = round(_HEIGHT - axis.top)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}" '
        f'font-family="Arial, Helvetica, sans-serif" font-size="{_LETTERS}">{"".join(parts)}</svg>'
    )
