"""Engine jobs for answers and refining: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from explorer.model.answer import ROUNDS, Answer, OutsideCall, Preview, Stopped, Strategy
from explorer.model.chat import MemoryChange, MemoryKind, Turn
from explorer.model.diagnosis import RunFile
from explorer.model.graph import Node, Relation, RelationKey, Subgraph
from explorer.model.search import Filter, SearchResult
from explorer.model.web import WEB_STRATEGIES
from explorer.ui.shell.engine_process import Emit, Prompt

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace import Workspace
    from explorer.workspace.assistant import AskOptions
    from explorer.workspace.refining import Estimate, RefineReport

ENGINE = "llm"
_PASSAGES_DRAWN = 5


@dataclass(frozen=True)
class Question:
    """With no `chat`, it begins a new one. It `keeps_scope` unless the user has asked for all documents."""

    text: str
    llm: "Connection"
    chat: str
    memory: MemoryKind
    strategy: Strategy
    within: Filter
    found: SearchResult | None = None
    unticked: frozenset[str] = frozenset()
    hidden_text: bool = False
    keeps_scope: bool = True
    web: bool = False
    outside_tools: bool = False
    rounds: int = ROUNDS
    log: RunFile | None = None
    coverage: RunFile | None = None

    def options(self, emit: Emit) -> "AskOptions":
        options: AskOptions = {
            "strategy": self.strategy,
            "within": self.within,
            "found": self.found,
            "unticked": self.unticked,
            "hidden_text": self.hidden_text,
            "web": self.web and self.strategy in WEB_STRATEGIES,
            "rounds": self.rounds,
            "log": self.log,
            "coverage": self.coverage,
        }
        if self.outside_tools:
            options["approve"] = partial(_approved, emit)
        return options if self.keeps_scope else options | {"scope": ()}


def _approved(emit: Emit, call: OutsideCall) -> Any:
    emit(prompt := Prompt(call))
    return prompt.reply


def prepare(workspace: "Workspace", emit: Emit, question: Question) -> Preview:
    name = question.chat or workspace.chats.unused_name()
    return workspace.chats.prepare(name, question.text, question.llm, memory=question.memory, **question.options(emit))


def ask(workspace: "Workspace", emit: Emit, question: Question) -> Turn | Answer:
    """A bare answer was stopped before its first word, and is not saved."""
    chats = workspace.chats
    name = question.chat or chats.unused_name()
    try:
        options = question.options(emit)
        return chats.ask(name, question.text, question.llm, memory=question.memory, on_event=emit, **options)
    except Stopped as stopped:
        return chats.read(name)[-1] if stopped.answer.text else stopped.answer


def reflect(workspace: "Workspace", emit: Emit, llm: "Connection") -> list[MemoryChange]:
    return workspace.chats.reflect(llm, on_event=emit)


def scope(workspace: "Workspace", emit: Emit, chat: str) -> tuple[str, ...]:
    return workspace.chats.scope(chat)


def graph_behind(workspace: "Workspace", emit: Emit, answer: Answer) -> Subgraph:
    """What the cited passages name and state; if the answer cites none, what its first sources do."""
    cited = {citation.number for citation in answer.citations}
    own = (source for source in answer.sources if not source.outside)
    quotes = [source.quote for source in own if source.number in cited or not cited][:_PASSAGES_DRAWN]
    nodes: dict[str, Node] = {}
    relations: dict[RelationKey, Relation] = {}
    for quote in quotes:
        graph = workspace.search(quote.text, mode="keyword", k=1, within=Filter((quote.document,))).graph
        nodes |= {node.id: node for node in graph.nodes}
        relations |= {relation.key: relation for relation in graph.relations}
    return Subgraph(tuple(nodes.values()), tuple(relations.values()), len(nodes))


def estimate(workspace: "Workspace", emit: Emit, llm: "Connection", scope: Mapping[str, Any]) -> "Estimate":
    return workspace.refiner.estimate(llm, **scope)


def refine(workspace: "Workspace", emit: Emit, llm: "Connection", scope: Mapping[str, Any]) -> "RefineReport":
    return workspace.refiner.refine(llm, **scope, progress=emit)


def undo_refining(workspace: "Workspace", emit: Emit) -> None:
    workspace.refiner.undo()
