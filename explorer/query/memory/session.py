"""One message in a chat: what is recalled before it is sent, and what is kept afterwards."""

import secrets
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from numpy.typing import NDArray

from explorer.errors import Cancelled, ModelError
from explorer.gate import Gate
from explorer.lang.tokens import tokens
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection
from explorer.llm.embeddings import Embedder
from explorer.messages import Message, sentences
from explorer.model.answer import Answer, Conversation, OnEvent
from explorer.model.chat import ChatInfo, Turn
from explorer.query.citations import mentions
from explorer.query.memory import user_graph
from explorer.query.memory.archive import Archive
from explorer.query.memory.follow_up import is_about_us, missing_context
from explorer.query.memory.names import FindNames
from explorer.query.memory.recall import Past, Summary, exchange, memory_budget, recall
from explorer.query.memory.sharing import withheld_turns
from explorer.query.memory.statements import only_introduces, stated_facts
from explorer.query.memory.summarising import summarised

TITLE_LENGTH = 80
_LONGEST_EMBEDDED = 1200
_BY_WORDS = Message("Earlier turns were matched by their words, not their meaning.")


class Session:
    """Nothing is written before `keep`. `scope` holds the documents that the question is put to, if not all."""

    def __init__(
        self, archive: Archive, info: ChatInfo, question: str, find_names: FindNames, gate: Gate, scope: tuple[str, ...]
    ) -> None:
        self.scope = scope
        self._archive, self._info, self._question, self._find_names = archive, info, question, find_names
        self._turns = archive.turns(info.name)
        self._withheld = withheld_turns(self._turns, gate)
        self._shared = [turn for turn in self._turns if turn.id not in self._withheld]
        self._learns = info.memory in ("graph", "episodic")
        self.reflects = info.memory == "reflective"
        self._facts = user_graph.sendable(archive.facts() if self._learns or self.reflects else [], self._withheld)
        self._new_vectors: tuple[str, dict[str, NDArray[Any]]] | None = None
        self.warnings: list[str] = []
        if self._withheld:
            self.warnings.append(
                Message(
                    "Earlier turns left out, since they rest on text that may not be sent now: {count:,}.",
                    count=len(self._withheld),
                )
            )
        self.needs_documents = not (is_about_us(question) or only_introduces(question, find_names))
        self._context = self._missing_context() if self.needs_documents else ""

    def conversation(self, llm: Connection, embedder: Embedder | None) -> Conversation:
        likeness = self._likeness(embedder) if self._info.memory == "vector" and len(self._shared) > 1 else {}
        # Its own "not found" for this very question would tell the model to say so again.
        turns = [turn for turn in self._shared if not (turn.answer.nearest and turn.question == self._question)]
        summary = self._archive.summary(self._info.name)
        if any(turn <= summary.through for turn in self._withheld):
            summary = Summary()
        past = Past(turns, summary, self._facts, likeness)
        recalled = recall(self._info.memory, past, self._question, memory_budget(llm.prompt_tokens, self._question))
        query = f"{self._question} {self._context}" if self._context else ""
        return replace(recalled, query=query, chat=self._info.name)

    def keep(self, answer: Answer) -> Turn:
        name, now = self._info.name, datetime.now(UTC).isoformat(timespec="microseconds")
        turns = self._archive.turns(name)
        # Ids sort in the order of asking, even if the clock is put back.
        order = max(time.time_ns(), int(turns[-1].id[:20]) + 1 if turns else 0)
        turn = Turn(f"{order:020}{secrets.token_hex(2)}", name, now, answer, self._context, withheld=self._withheld)
        title = title_of(turns[0] if turns else turn)
        self._info = replace(self._info, title=title, turns=len(turns) + 1, updated=now)
        self._archive.save(self._info, [turn])
        if self._new_vectors and turns[: len(self._turns)] == self._turns:
            self._archive.save_vectors(name, *self._new_vectors)
        if self._learns:
            stated, facts = stated_facts(self._question, self._find_names), self._archive.facts()
            episodic = self._info.memory == "episodic"
            learnt = user_graph.after_message(facts, self._question, stated, name, turn.id, episodic=episodic)
            self._archive.replace_facts(facts, learnt)
        self._turns = [*turns, turn]
        return turn

    def summarise(self, llm: Connection, on_event: OnEvent) -> Turn:
        """Returns the kept turn, with the summary's cost added. A failure or a stop here loses nothing."""
        name, turn = self._info.name, self._turns[-1]
        if self._withheld:
            return turn
        before = self._archive.summary(name)
        answer = turn.answer
        try:
            summary, usage = summarised(self._info.memory, before, self._turns, Chat(llm), on_event)
            answer = replace(answer, usage=answer.usage + usage)
        except Cancelled:
            return turn
        except ModelError as error:
            summary = before
            answer = replace(
                answer, warnings=(*answer.warnings, sentences(Message("The chat's summary was not updated."), error))
            )
        # If the chat was deleted or edited meanwhile, saving would bring erased text back.
        if answer != turn.answer and self._archive.turns(name) == self._turns:
            self._archive.save_summary(name, summary)
            self._archive.save(self._info, [replace(turn, answer=answer)])
        return replace(turn, answer=answer)

    def _missing_context(self) -> str:
        meant = [
            fact.value
            for fact in user_graph.called_for(self._facts, self._question)
            if not (fact.negated or fact.relation == "named" or mentions(self._question, fact.value))
        ]
        return ", ".join(meant[:3]) or missing_context(
            self._question, self._shared, self._find_names, in_one_file=len(self.scope) == 1
        )

    def _likeness(self, embedder: Embedder | None) -> dict[str, float]:
        texts = {turn.id: exchange(turn)[:_LONGEST_EMBEDDED] for turn in self._shared[:-1]}
        try:
            if embedder is None:
                raise ModelError("The workspace has no vectors yet.")
            known = self._archive.vectors(self._info.name, embedder.name)
            missing = [key for key in texts if key not in known]
            asked, *made = embedder.embed([self._question, *(texts[key] for key in missing)])
        except ModelError as error:
            self.warnings.append(sentences(_BY_WORDS, error))
            wanted = set(tokens(self._question))
            shared = {key: wanted.intersection(tokens(text)) for key, text in texts.items()}
            rarity = {word: 1 / max(1, sum(word in words for words in shared.values())) for word in wanted}
            return {key: sum(rarity[word] for word in words) for key, words in shared.items()}
        self._new_vectors = embedder.name, dict(zip(missing, made, strict=True))
        return {key: float(vector @ asked) for key, vector in (known | self._new_vectors[1]).items()}


def title_of(turn: Turn) -> str:
    return " ".join(turn.question.split())[:TITLE_LENGTH]
