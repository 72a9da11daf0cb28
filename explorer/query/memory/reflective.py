"""The reflective memory's work after an answer. No lock is held while the model thinks."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from explorer.errors import Cancelled, ModelError
from explorer.llm.chat import Chat
from explorer.messages import Message, sentences
from explorer.model.answer import Event, OnEvent, Usage
from explorer.model.chat import NOTED, MemoryChange, Said, Turn, UserFact
from explorer.query.memory import user_graph
from explorer.query.memory.archive import Archive
from explorer.query.memory.changes import Memories, change_of
from explorer.query.memory.names import FindNames
from explorer.query.memory.reflection import proposals
from explorer.query.memory.relations import RELATIONS
from explorer.query.memory.statements import is_all_facts, stated_facts, told
from explorer.query.memory.write_gate import Worthy, holds_secret, worth_keeping


@dataclass
class Reflector:
    archive: Archive
    changing: AbstractContextManager[object]
    chat: Chat
    on_event: OnEvent
    usage: Usage = field(default_factory=Usage)

    def after(self, turn: Turn, find_names: FindNames) -> Turn:
        """Returns the turn with this work's cost. A failure or a stop here loses neither it nor any memory."""
        answer, notices = turn.answer, list[str]()
        try:
            worthy = self._gated(turn.question, find_names, notices)
            is_all_kept = worthy and [each.sentence for each in worthy] == list(told(turn.question, asking=True))
            if is_all_kept and answer.status == "not_found":
                answer = replace(answer, text=NOTED, status="complete", strategy="direct", warnings=(), nearest=())
            if worthy and self._keep(turn, worthy, find_names):
                self.reflect(turn.id, turn.withheld)
        except Cancelled:
            pass
        except ModelError as error:
            notices.append(sentences(Message("The memory was not tidied."), error))
        answer = replace(answer, usage=answer.usage + self.usage, search_warnings=(*answer.search_warnings, *notices))
        with self.changing:
            info = self.archive.chat(turn.chat)
            if info and answer != turn.answer and turn in self.archive.turns(turn.chat):
                self.archive.save(info, [replace(turn, answer=answer)])
        return replace(turn, answer=answer)

    def reflect(self, turn: str = "", withheld: Collection[str] = ()) -> list[MemoryChange]:
        facts = user_graph.sendable(self.archive.facts(), withheld)
        self.on_event(Event("waiting", Message("Tidying the memory…")))
        proposed, usage = proposals(facts, self.chat, self.on_event, turn)
        self.usage += usage
        with self.changing, self.archive.changing_memories() as memories:
            known = len(memories.changes)
            for proposal in proposed:
                if memories.is_open_to(proposal):
                    memories.apply(proposal)
        return memories.changes[known:]

    def _gated(self, message: str, find_names: FindNames, notices: list[str]) -> list[Worthy]:
        try:
            chosen, self.usage = worth_keeping(message, self.chat, self.on_event)
            # Whatever the model thinks, a name, an employer, a job or a home is worth keeping.
            kinds, plain = dict(chosen), [relation for relation, each in RELATIONS.items() if each.single]
        except ModelError as error:
            notices.append(sentences(Message("Only plain facts about you could be remembered."), error))
            kinds, plain = {}, list(RELATIONS)
        worthy = [
            Worthy(each, kinds.get(each, ""))
            for each in told(message)
            if each in kinds or any(fact.relation in plain for fact in stated_facts(each, find_names))
        ]
        if any(holds_secret(each.sentence) for each in worthy):
            notices.append(Message("A sentence was not remembered, since it may hold a password, key or card number."))
        return [each for each in worthy if not holds_secret(each.sentence)]

    def _keep(self, turn: Turn, worthy: list[Worthy], find_names: FindNames) -> bool:
        """Whether any of it was new."""
        with self.changing, self.archive.changing_memories() as memories:
            known = len(memories.changes)
            for text, kind in worthy if self._is_still_said(turn) else ():
                for stated in stated_facts(text, find_names):
                    _note_change(memories, user_graph.with_stated(memories.facts, stated, turn.chat, turn.id), turn)
                if kind and not is_all_facts(text, find_names):
                    note = user_graph.note_of(text, kind, (Said(turn.chat, turn.id, text),))
                    _note_change(memories, user_graph.with_note(memories.facts, note), turn)
        return len(memories.changes) > known

    def _is_still_said(self, turn: Turn) -> bool:
        """If the chat was deleted or erased from meanwhile, saving would bring that text back."""
        return any((each.id, each.question) == (turn.id, turn.question) for each in self.archive.turns(turn.chat))


def _note_change(memories: Memories, now: dict[str, UserFact], turn: Turn) -> None:
    """To say a known thing again changes nothing that could be undone."""

    def missing(facts: dict[str, UserFact], others: dict[str, UserFact]) -> list[UserFact]:
        return [fact for key, fact in facts.items() if key not in others or others[key].negated != fact.negated]

    before, after = missing(memories.facts, now), missing(now, memories.facts)
    if before or after:
        memories.apply(change_of("kept" if not before else "replaced" if after else "retired", before, after, turn.id))
    memories.facts = now
