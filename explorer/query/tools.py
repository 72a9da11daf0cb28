"""The read-only tools, defined once for the agent and for MCP. A tool's docstring is what a model reads."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError, create_model

from explorer.errors import InputError, invalid_fields
from explorer.llm.protocol import Json, ToolSpec
from explorer.model.answer import ToolCall
from explorer.model.dates import period
from explorer.model.graph import Node
from explorer.query.library import (
    Fact,
    Library,
    Material,
    fact_chains,
    is_off_topic,
    path_chains,
    search_material,
    theme_material,
)

ENTITY_PASSAGES, ENTITY_FACTS, OTHER_MATCHES, MOST_PATHS = 3, 8, 4, 3
QUOTED_FILES, MOST_VALUES = 10, 10

Entity = Annotated[str, Field(min_length=1, description="An entity's name or id")]


def search(
    library: Library,
    query: Annotated[str, Field(min_length=1, description="A question or keywords")],
    limit: Annotated[int, Field(ge=1, le=20, description="How many passages, up to 20")] = 5,
    anyway: Annotated[bool, Field(description="Give the nearest passages even if they seem off-topic")] = False,
) -> Material:
    """Find the passages that best match a query, with the facts stated in them."""
    found = library.search(query, limit)
    if is_off_topic(found) and not anyway:
        return Material(
            notes=("Nothing seems to be about this. A search with anyway=true gives the nearest passages.",)
        )
    return search_material(library, found)


def find(
    library: Library,
    query: Annotated[
        str, Field(min_length=1, description='Words, "a phrase", AND, OR, NOT, ( ), NEAR/5, prefix*, typo~')
    ],
    limit: Annotated[int, Field(ge=1, le=200, description="How many files to list, up to 200")] = 20,
    skip: Annotated[int, Field(ge=0, description="How many files to pass over first")] = 0,
) -> Material:
    """Count and list every file that has these words, in any of their forms."""
    found = library.matches(query)
    listed = found.documents[skip : skip + limit]
    notes = [f"{found.total} of {found.searched} files match, in {found.count} places.", *found.warnings]
    if found.unread:
        names = ", ".join(document.path for document in found.unread[:MOST_VALUES])
        notes.append(f"{len(found.unread)} files could not be read in full and may match too, such as: {names}")
    if rest := len(found.documents[skip + limit :]):
        notes.append(f"{rest} more files follow these. Ask with skip={skip + limit}.")
    notes += (f"{file.path}: {file.count} matches" for file in listed)
    for facet, counts in found.facets.items():
        if named := [f"{value} ({count})" for value, count in counts.items() if value]:
            notes.append(f"Files by {facet}: {'; '.join(named[:MOST_VALUES])}{'; …' * (len(named) > MOST_VALUES)}")
    firsts = (match for file in listed[:QUOTED_FILES] for match in file.matches)
    return Material(chains=tuple((Fact(f"Match: {m.words}", (m.quote,)),) for m in firsts), notes=tuple(notes))


def entity(library: Library, name: Entity) -> Material:
    """Look up a person, organisation, place or concept: its other names, main facts and passages."""
    node, *others = _matches(library, name)
    aliases = f" Also written: {', '.join(node.aliases)}." if node.aliases else ""
    notes = [f"{_label(node)} is named in {node.documents} documents.{aliases} {node.description}".strip()]
    if others:
        notes.append(f"Other matches: {'; '.join(map(_label, others[:OTHER_MATCHES]))}")
    ids = list(dict.fromkeys(quote.passage for quote in library.mentions(node.id, 10 * ENTITY_PASSAGES)))
    passages = library.passages(ids[:ENTITY_PASSAGES])
    around = library.neighbours(node.id, 5 * ENTITY_FACTS)
    facts = [link for link in around.relations if link.is_fact and node.id in (link.source, link.target)]
    return Material(
        tuple(passages[key] for key in ids if key in passages),
        fact_chains(library, around, facts[:ENTITY_FACTS]),
        tuple(notes),
    )


def neighbours(
    library: Library,
    name: Entity,
    limit: Annotated[int, Field(ge=1, le=50, description="How many relations, up to 50")] = 12,
) -> Material:
    """List what an entity is tied to, stated facts first, with the sentence behind each tie."""
    node = _one(library, name)
    around = library.neighbours(node.id, 3 * limit)
    roles = {other.id: other.role for other in around.nodes}
    ties = [link for link in around.relations if node.id in (link.source, link.target)]
    ties.sort(key=lambda link: (not link.is_fact, roles[link.other_end(node.id)] != "entity", -link.weight))
    return Material(chains=fact_chains(library, around, ties[:limit]), notes=(f"Ties of {_label(node)}:",))


def paths(library: Library, source: Entity, target: Entity) -> Material:
    """Show how two entities are tied, with a sentence for each hop."""
    first, last = _one(library, source), _one(library, target)
    found = library.paths(first.id, last.id)[:MOST_PATHS]
    return Material(chains=path_chains(found), notes=() if found else (f"No path ties {first.name} to {last.name}.",))


def dossier(
    library: Library,
    name: Entity,
    limit: Annotated[int, Field(ge=1, le=100, description="How many lines in each list, up to 100")] = 12,
) -> Material:
    """Sum up an entity: owners up to the ultimate ones, holdings, officers, dealings and conflicts."""
    paper, section, lines = library.dossier(_one(library, name).id, limit), "", []
    for block in paper.blocks:
        if block.kind == "heading":
            section = block.line.text
        elif block.kind != "picture":
            for row in block.rows:
                text = " | ".join(line.text.replace("\n", "; ") for line in row if line.text)
                lines.append(Fact(f"{section}: {text}", tuple(q for line in row for q in line.quotes), needs_all=True))
    return Material(chains=tuple((line,) for line in lines), notes=(f"{paper.title}. {paper.subtitle}",))


def timeline(
    library: Library,
    name: Annotated[str, Field(description="An entity's name or id; empty for all the documents")] = "",
    since: Annotated[str, Field(description="Start here: 2021, 2021-05 or 2021-05-04")] = "",
    limit: Annotated[int, Field(ge=1, le=200, description="How many events, up to 200")] = 30,
    skip: Annotated[int, Field(ge=0, description="How many events to pass over first")] = 0,
) -> Material:
    """List dated facts and documents, oldest first."""
    found = library.timeline([_one(library, name).id] if name.strip() else [])
    events = [event for event in found.events if not since or period(event.date)[1] >= period(since)[0]]
    notes = [f"{len(events)} events. {found.undated_facts} facts and {found.undated_documents} documents have no date."]
    if rest := len(events[skip + limit :]):
        notes.append(f"{rest} more events follow these. Ask with skip={skip + limit}.")
    lines = (Fact(f"{event.date}: {event.text}", event.quotes) for event in events[skip : skip + limit])
    return Material(chains=tuple((line,) for line in lines), notes=tuple(notes))


def conflicts(
    library: Library,
    name: Annotated[str, Field(description="An entity's name or id; empty for all the documents")] = "",
    limit: Annotated[int, Field(ge=1, le=50, description="How many conflicts, up to 50")] = 10,
) -> Material:
    """List where the documents contradict each other, with a sentence for each side."""
    found = library.conflicts([_one(library, name).id] if name.strip() else [])
    lines = (
        Fact(
            f"{conflict.about}. {' AGAINST '.join(side.claim() for side in conflict.sides)}",
            tuple(side.quote for side in conflict.sides),
            needs_all=True,
        )
        for conflict in found[:limit]
    )
    return Material(chains=tuple((line,) for line in lines), notes=(f"Open conflicts: {len(found)}.",))


def themes(library: Library) -> Material:
    """List the main themes of all the documents, with a key passage of each."""
    material = theme_material(library)
    return Material(material.passages[: len(material.notes)], notes=material.notes)


def read_passage(
    library: Library, passage: Annotated[str, Field(description="The passage id shown with a source")]
) -> Material:
    """Read a whole passage."""
    found = library.passages([passage.strip()])
    if not found:
        raise InputError("No passage has the id {passage}.", passage=passage)
    return Material(tuple(found.values()))


TOOLS: dict[str, Callable[..., Material]] = {
    tool.__name__: tool for tool in (search, find, entity, neighbours, paths, themes, read_passage)
}
SERVED_TOOLS = TOOLS | {tool.__name__: tool for tool in (dossier, timeline, conflicts)}
"""MCP has more than the agent, whose every request lists its tools and must fit a small model's window."""


class Tool(NamedTuple):
    """As the agent holds it. `run` takes the model's arguments, and raises an `InputError` that the model is told.

    `shown_as` names its steps, if its name is only for the model.
    """

    spec: ToolSpec
    run: Callable[[Json], Material]
    shown_as: str = ""


def tool_of(function: Callable[..., Material], subject: object) -> Tool:
    """The function's first argument is `subject`, and the model gives the rest."""
    return Tool(_spec(function), partial(_called, function, subject))


def parameters(name: str) -> list[inspect.Parameter]:
    """What the caller of a tool gives it."""
    return _parameters(SERVED_TOOLS[name])


def run_tool(library: Library, call: ToolCall) -> Material:
    return run_call([tool_of(function, library) for function in SERVED_TOOLS.values()], call)


def run_call(tools: Sequence[Tool], call: ToolCall) -> Material:
    """A call that cannot be made raises an `InputError` from which a model can learn."""
    by_name = {tool.spec.name: tool for tool in tools}
    if call.name not in by_name:
        raise InputError("There is no tool {name}. The tools are: {known}.", name=call.name, known=list(by_name))
    if call.arguments is None:
        raise InputError("The arguments must be a JSON object.")
    return by_name[call.name].run(call.arguments)


def _called(function: Callable[..., Material], subject: object, given: Json) -> Material:
    try:
        arguments = _arguments(function)(**{key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        raise InputError("{faults}", faults=invalid_fields(error)) from error
    return function(subject, **dict(arguments))


@cache
def _spec(function: Callable[..., Material]) -> ToolSpec:
    """With only the plain core of JSON Schema, which every provider takes."""
    schema = _arguments(function).model_json_schema()
    plain = {key: {"type": p["type"], "description": p["description"]} for key, p in schema["properties"].items()}
    shape = {"type": "object", "properties": plain, "required": schema.get("required", [])}
    return ToolSpec(function.__name__, inspect.getdoc(function) or "", shape)


def _parameters(function: Callable[..., Material]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())[1:]


@cache
def _arguments(function: Callable[..., Material]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        given.name: (given.annotation, ... if given.default is given.empty else given.default)
        for given in _parameters(function)
    }
    return create_model(function.__name__, **fields)


def _matches(library: Library, name: str) -> list[Node]:
    if matches := list(library.find(name)):
        return matches
    raise InputError("No entity is named {name}. Try another spelling, or search.", name=name)


def _one(library: Library, name: str) -> Node:
    best, *others = _matches(library, name)
    if namesakes := [node for node in others if (node.name, node.role) == (best.name, best.role)]:
        choices = "; ".join(map(_label, (best, *namesakes)))
        raise InputError("Several nodes are called “{name}”. Give one of these ids: {ids}.", name=name, ids=choices)
    return best


def _label(node: Node) -> str:
    return f"{node.name} ({node.type}, id {node.id})"
