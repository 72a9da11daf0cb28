"""Conversations that are saved in the workspace, and the user's own memory graph."""

import os
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from explorer.errors import Cancelled, InputError
from explorer.export.files import write_files
from explorer.llm.connections import Connection
from explorer.model.answer import NOT_FOUND, Event, OnEvent, Preview, Stopped, ignore
from explorer.model.chat import ChatInfo, MemoryChange, MemoryKind, Said, Turn, UserFact
from explorer.model.parsed import Block, Parsed
from explorer.profile import Profile
from explorer.query.memory.archive import Archive
from explorer.query.memory.erasing import blanked, erase, without_facts
from explorer.query.memory.names import Named
from explorer.query.memory.scope import Scopes
from explorer.query.memory.session import Session, title_of
from explorer.query.memory.statements import stated_facts
from explorer.query.memory.transcript import as_markdown
from explorer.query.memory.user_graph import heaviest_first
from explorer.settings import PRODUCT_NAME
from explorer.store.protocol import Store
from explorer.workspace.assistant import AskOptions, Assistant
from explorer.workspace.embedding import stored_embedder
from explorer.workspace.targets import refuse_source

if TYPE_CHECKING:
    from explorer.query.memory.reflective import Reflector

_LONGEST_NAME = 100


class Chats:
    """A chat begins with its first answer. `memory` left as None is the one that the chat used last.

    On a server, chats and facts are the `person`'s own. Those of release 0.1 have no owner, and anyone may read or
    erase them; continuing such a chat makes a copy of one's own, and only then are its facts remembered.
    """

    def __init__(self, store: Store, assistant: Assistant, person: str = "") -> None:
        self._store, self._assistant = store, assistant
        self._own = Archive(store.records, person)
        self._archives = [self._own, Archive(store.records)] if person else [self._own]
        self._scopes = Scopes(store, find_names)
        self._changing = threading.Lock()

    def all(self) -> list[ChatInfo]:
        """The latest first."""
        chats = {info.name: info for archive in reversed(self._archives) for info in archive.chats()}
        return sorted(chats.values(), key=lambda info: info.updated, reverse=True)

    def unused_name(self) -> str:
        taken = {info.name for info in self.all()}
        return next(name for number in count(1) if (name := f"Chat {number}") not in taken)

    def read(self, name: str) -> list[Turn]:
        """The oldest first."""
        archive, info = self._existing(name)
        return archive.turns(info.name)

    def scope(self, name: str) -> tuple[str, ...]:
        """The documents under discussion, which a follow-up keeps to. Ask with `scope=()` to search all again."""
        return self._scopes.discussed(self.read(name))

    def prepare(
        self,
        name: str,
        question: str,
        llm: Connection,
        *,
        memory: MemoryKind | None = None,
        **options: Unpack[AskOptions],
    ) -> Preview:
        """What `ask` would send first. Nothing is sent, saved or learnt."""
        session = self._session(name, question, memory, options)
        preview = self._assistant.prepare(question, llm, **self._with_memory(session, llm, options))
        return replace(preview, warnings=(*preview.warnings, *session.warnings))

    def ask(
        self,
        name: str,
        question: str,
        llm: Connection,
        *,
        memory: MemoryKind | None = None,
        on_event: OnEvent = ignore,
        **options: Unpack[AskOptions],
    ) -> Turn:
        """Like `Workspace.ask`. An answer that was stopped is saved as far as it came."""
        session, held = self._session(name, question, memory, options), list[Event]()

        def heard(event: Event) -> None:
            """A message that only tells something has no answer in the documents, and needs none."""
            (held.append if session.reflects and event == Event("text", NOT_FOUND) else on_event)(event)

        try:
            options = self._with_memory(session, llm, options)
            answer = self._assistant.ask(question, llm, on_event=heard, **options)
        except Stopped as stopped:
            if stopped.answer.text:
                with self._changing:
                    session.keep(stopped.answer)
            raise
        with self._changing:
            turn = session.keep(replace(answer, search_warnings=(*answer.search_warnings, *session.warnings)))
        if not session.reflects:
            return session.summarise(llm, on_event)
        turn = self._reflector(llm, on_event).after(turn, find_names)
        if held:
            with suppress(Cancelled):
                on_event(Event("text", turn.answer.text))
        return turn

    def delete(self, name: str) -> None:
        """Facts that were stated in this chat alone go with it."""
        with self._changing:
            archive, info = self._existing(name)
            with archive.changing_memories() as memories:
                memories.leave_chat(info.name)
            archive.delete(info.name)

    def markdown(self, name: str) -> str:
        return as_markdown(name.strip(), self.read(name))

    def export(self, name: str, out: str | os.PathLike[str]) -> None:
        refuse_source(self._store, Path(out))
        write_files({Path(out): [f"<!-- {PRODUCT_NAME} -->\n", self.markdown(name)]})

    def mark_good(self, name: str, turn_id: str, good: bool = True) -> Turn:
        """A good answer becomes a reference for evaluation, with the files that it cites."""
        with self._changing:
            turn = next((turn for turn in self.read(name) if turn.id == turn_id), None)
            if turn is None:
                raise InputError("The chat {name} has no such answer.", name=name)
            if good and not turn.answer.complete:
                raise InputError("This answer is incomplete, so it cannot serve as a reference.")
            turn = replace(turn, good=good)
            archive, info = self._existing(name)
            archive.save(info, [turn])
        return turn

    def good(self) -> list[Turn]:
        return [turn for info in reversed(self.all()) for turn in self.read(info.name) if turn.good]

    def facts(self) -> list[UserFact]:
        """The user's graph, heaviest first. All chats with the `graph`, `episodic` or `reflective` memory share it."""
        facts = {fact.id: fact for archive in reversed(self._archives) for fact in archive.facts()}
        return heaviest_first(facts.values())

    def changes(self, turn_id: str | None = None) -> list[MemoryChange]:
        """What the `reflective` memory did, the oldest first: all of it, or upon one message."""
        return [change for change in self._own.changes() if turn_id in (None, change.turn)]

    def undo(self, change_id: str = "") -> MemoryChange:
        """Take back a change of the memory, or else the latest. Reflection does not make it again."""
        with self._changing, self._own.changing_memories() as memories:
            return memories.undo(change_id)

    def reflect(self, llm: Connection, *, on_event: OnEvent = ignore) -> list[MemoryChange]:
        """Join related memories and retire outdated ones now. The memories are sent to the model."""
        return self._reflector(llm, on_event).reflect()

    def erase(self, fact_ids: Collection[str]) -> None:
        """Forget facts, and blank them in the chats where they were said or repeated."""
        with self._changing:
            former = (fact for change in self.changes() for fact in (*change.before, *change.after))
            if unknown := set(fact_ids) - {fact.id for fact in (*self.facts(), *former)}:
                raise InputError("No remembered fact has the id {unknown}.", unknown=min(unknown))
            for archive in self._archives:
                with archive.changing_memories() as memories:
                    _blank(archive, erase(memories, fact_ids))

    def erase_all(self) -> None:
        """Also what was said before, and has since been replaced or has faded."""
        with self._changing:
            for archive in self._archives:
                earlier = [
                    UserFact("", stated.relation, stated.value, said=(Said(info.name, turn.id, stated.quote),))
                    for info in archive.chats()
                    for turn in archive.turns(info.name)
                    for stated in stated_facts(turn.question, find_names)
                ]
                with archive.changing_memories() as memories:
                    _blank(archive, [*erase(memories, {fact.id for fact in memories.every_fact()}), *earlier])

    def _reflector(self, llm: Connection, on_event: OnEvent) -> "Reflector":
        from explorer.llm.chat import Chat
        from explorer.query.memory.reflective import Reflector

        return Reflector(self._own, self._changing, Chat(llm), on_event)

    def _existing(self, name: str) -> tuple[Archive, ChatInfo]:
        for archive in self._archives:
            if info := archive.chat(name.strip()):
                return archive, info
        raise InputError("There is no chat named {name}.", name=name)

    def _session(self, name: str, question: str, memory: MemoryKind | None, options: AskOptions) -> Session:
        name = name.strip()
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise InputError("A chat's name is one line of 1 to {count} characters.", count=_LONGEST_NAME)
        if memory is not None and memory not in get_args(MemoryKind):
            raise InputError(
                "There is no memory {memory}. Choose from: {known}.", memory=memory, known=list(get_args(MemoryKind))
            )
        if not self._own.chat(name) and (ownerless := self._archives[-1].chat(name)):
            self._archives[-1].copy_chat(ownerless, self._own)
        info = self._own.chat(name) or ChatInfo(name)
        gate = self._assistant.library_for(options).gate
        question, info = question.strip(), replace(info, memory=memory or info.memory)
        return Session(self._own, info, question, find_names, gate, self._scope(name, question, options))

    def _scope(self, name: str, question: str, options: AskOptions) -> tuple[str, ...]:
        if "scope" in options:
            return tuple(options["scope"])
        scope = self._scopes.of(question, self._own.turns(name), options.get("within"))
        # A search that the caller has made already may have gone further.
        hits = found.hits if (found := options.get("found")) else ()
        return scope if all(hit.passage.document in scope for hit in hits) else ()

    def _with_memory(self, session: Session, llm: Connection, options: AskOptions) -> AskOptions:
        options = options | {
            "conversation": session.conversation(llm, stored_embedder(self._store)),
            "scope": session.scope,
        }
        if not session.needs_documents and options.get("strategy", "rag") == "rag":
            options["strategy"] = "direct"
        return options


def _blank(archive: Archive, erased: Sequence[UserFact]) -> None:
    for info in archive.chats() if erased else ():
        turns, summary = archive.turns(info.name), archive.summary(info.name).text
        after = [without_facts(turn, erased) for turn in turns]
        if after != turns or blanked(summary, erased) != summary:
            archive.drop_derived(info.name)
            archive.save(replace(info, title=title_of(after[0])), after)


def find_names(text: str) -> list[Named]:
    from explorer.ingest.extract import extract

    if not text.strip():
        return []
    findings = extract(Parsed(text, (Block("paragraph", 0, len(text)),)), "chat", Profile())
    names = {name.form: name for name in findings.names}
    found = (Named(m.start, m.end, names[m.form].name, names[m.form].type) for m in findings.mentions)
    outermost: list[Named] = []
    for name in sorted(found, key=lambda name: (name.start, -name.end)):
        if not outermost or name.start >= outermost[-1].end:
            outermost.append(name)
    return outermost
