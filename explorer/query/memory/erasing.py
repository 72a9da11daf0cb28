"""An erased fact or a forgotten document also leaves the chats, from which any memory could bring it back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from explorer.lang.tokens import tokens
from explorer.messages import Message
from explorer.model.answer import Answer
from explorer.model.chat import Turn, UserFact
from explorer.query.details import details_in
from explorer.query.memory.changes import Memories
from explorer.text import HAN

ERASED = "[…]"
FORGOTTEN = Message("This answer was erased with the documents that it drew on.")
_WORD = re.compile(rf"[^\W_{HAN}]+(?:\+\+|#(?!\w))?")


def blanked(text: str, facts: Sequence[UserFact]) -> str:
    """The text without the facts' values, in any letter case and with any endings."""
    for fact in facts:
        if fact.is_note:
            text = text.replace(fact.value, ERASED)
        if re.search(f"[{HAN}]", fact.value) or not (wanted := tokens(fact.value)):
            text = text.replace(fact.value, ERASED)
            continue
        words = list(_WORD.finditer(text))
        stems = ["".join(tokens(word[0])) for word in words]
        first = len(words) - len(wanted)
        while first >= 0:
            if found := stems[first : first + len(wanted)] == wanted:
                text = text[: words[first].start()] + ERASED + text[words[first + len(wanted) - 1].end() :]
            first -= len(wanted) if found else 1
    return text


def erase(memories: Memories, ids: Collection[str]) -> list[UserFact]:
    """Also from the record of changes. A joined note and its parts go together. Returns what to blank in the chats."""
    held = memories.every_fact()
    erased: list[UserFact] = []
    while more := [fact for fact in held if fact not in erased and (fact.id in ids or _shares_words(fact, erased))]:
        erased += more
    gone, values = {fact.id for fact in erased}, [fact for fact in erased if not fact.is_note]

    def rest_of(fact: UserFact) -> UserFact | None:
        said = tuple(replace(said, quote=blanked(said.quote, values)) for said in fact.said)
        value = blanked(fact.value, values) if fact.is_note else fact.value
        return None if fact.id in gone else replace(fact, value=value, said=said)

    memories.rewrite(rest_of)
    # An answer repeats a note in words of its own, so the note's names and figures are blanked too.
    notes = [fact for fact in erased if fact.is_note]
    sentences = [replace(note, value=text) for note in notes for text in (*(s.quote for s in note.said), note.value)]
    details = [replace(note, relation="", value=each.text) for note in notes for each in details_in(note.value)]
    return [*sentences, *values, *details]


def _shares_words(fact: UserFact, others: Sequence[UserFact]) -> bool:
    return fact.is_note and any(other.is_note and set(other.said) & set(fact.said) for other in others)


def without_facts(turn: Turn, facts: Sequence[UserFact]) -> Turn:
    """A cited answer to another question tells what the documents say, not what the user did, and stays whole."""
    quotes = [said.quote for fact in facts for said in fact.said if said.turn == turn.id]
    question = turn.question
    for quote in quotes:
        shortened = blanked(quote, facts)
        question = question.replace(quote, shortened if shortened != quote else ERASED)
    if quotes:
        question = blanked(question, facts)
    answer = replace(turn.answer, question=question)
    if quotes or not answer.citations:
        answer = _blanked_answer(answer, facts)
    # These repeat what the memory told the model.
    trace = tuple(
        replace(step, **{part: blanked(getattr(step, part), facts) for part in ("detail", "observation", "thought")})
        for step in answer.trace
    )
    answer = replace(answer, trace=trace, reasoning=blanked(answer.reasoning, facts))
    return replace(turn, answer=answer, context=blanked(turn.context, facts))


def without_documents(answer: Answer, paths: Collection[str]) -> Answer:
    """What was written from a forgotten document goes with it, unless it cites others alone."""
    if any(path in paths for path in answer.scope):
        answer = replace(answer, scope=tuple(path for path in answer.scope if path not in paths), search_warnings=())
    renamed = (
        replace(each, copies=tuple(path for path in each.copies if path not in paths)) for each in answer.sources
    )
    answer = replace(answer, sources=tuple(renamed))
    sources = tuple(source for source in answer.sources if source.quote.document not in paths)
    nearest = tuple(quote for quote in answer.nearest if quote.document not in paths)
    if sources == answer.sources:
        return replace(answer, nearest=nearest)
    answer = replace(answer, sources=sources, nearest=nearest, trace=(), reasoning="", left_out=())
    if answer.citations and not any(citation.document in paths for citation in answer.citations):
        return answer
    return replace(answer, text=ERASED, citations=(), unsupported=(), warnings=(FORGOTTEN,))


def _blanked_answer(answer: Answer, facts: Sequence[UserFact]) -> Answer:
    warnings = tuple(blanked(warning, facts) for warning in answer.warnings)
    text = blanked(answer.text, facts)
    return replace(answer, text=text, warnings=warnings, unsupported=answer.unsupported if text == answer.text else ())
