"""The debate strategy: two sides search and speak in turn, and a judge sums up. Each speech is checked by itself."""

import tomllib
from copy import deepcopy
from dataclasses import replace
from importlib.resources import files
from typing import Literal, NamedTuple

from explorer.errors import InputError, ModelError
from explorer.lang.detection import main_languages
from explorer.llm.protocol import STRING, array_of, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import clip
from explorer.messages import Message, sentences
from explorer.model.answer import NOT_FOUND, Answer, Event, LeftOut, Source, Status, Step, Usage, room_warning
from explorer.model.evidence import Passage
from explorer.query.context import NO_ANSWER, Context, compose
from explorer.query.inquiry import OFF_TOPIC, Inquiry
from explorer.query.library import Material, merged
from explorer.query.sources import Sources
from explorer.text import words

Side = Literal["for", "against"]
SIDES: tuple[Side, ...] = ("for", "against")
MOST_QUERIES = 2
TRANSCRIPT_SHARE = 0.35
PLAN_SCHEMA = object_of(queries=array_of(STRING) | {"maxItems": MOST_QUERIES})

_WORDS = tomllib.loads((files(__package__) / "debate.toml").read_text("utf-8"))
_ROLE = (
    "You debate the user's claim from a folder of documents, and argue {side} it. "
    "If the user asks a question, the claim is that the answer is yes. "
)
_PLAN = (
    'Do not argue yet. Reply with JSON alone: {"queries": ["..."]}\n'
    f"Give up to {MOST_QUERIES} searches, in the language of the claim, for evidence that helps your side or answers "
    f"the other. Each must stand alone, with names in place of pronouns.\n{DATA_RULE}"
)
_CITING = (
    "After each point, give the number of its source in square brackets, like [1]. "
    "Copy quotations and figures exactly. Write in the language of the claim, with no heading. "
)
_ARGUE = (
    "In at most 150 words, make your best points from the numbered sources alone, and answer the other side's. "
    f"Admit what the sources prove against you, and do not repeat yourself. {_CITING}"
    f"If the sources give you nothing, or nothing new, reply with just these words: {NO_ANSWER}\n{DATA_RULE}"
)
_JUDGE = (
    "You judge a debate on the user's claim. Trust the numbered sources, not the speakers. Write four short paragraphs "
    "that begin with these words. **{}:** what both sides accept. **{}:** where they differ, and what each rests on. "
    "**{}:** what was said with no source that bears it out. **{}:** whether the sources prove the claim, refute it "
    f"or leave it open. {_CITING}\n{DATA_RULE}"
)


class _Speech(NamedTuple):
    heading: str
    answer: Answer


class Debate:
    """A source has one number throughout, but a speech may cite only those that its speaker was shown."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._words = _WORDS.get(main_languages(inquiry.question)[0].code, _WORDS["en"])
        self._sources = Sources()
        self._found = dict.fromkeys(SIDES, Material())
        self._speeches: list[_Speech] = []
        self._text = ""
        self._unsupported: list[tuple[int, int]] = []

    def answer(self) -> Answer:
        inquiry = self._inquiry
        try:
            for number in range(1, inquiry.rounds + 1):
                if not self._round(number):
                    break
            if not self._has_begun():
                if is_off_topic := inquiry.nearest and not self._sources.numbered:
                    inquiry.warnings.append(OFF_TOPIC)
                return replace(inquiry.not_found(), nearest=inquiry.nearest if is_off_topic else ())
            cited = self._cited()
            evidence = cited if cited.passages else merged(list(self._found.values()))
            verdict = self._speak(self._words["judge"], _JUDGE.format(*self._words["parts"]), evidence)
        except ModelError as error:
            if not self._has_begun():
                raise
            return self._end("interrupted", sentences(Message("The debate broke off before its verdict."), error))
        return self._end("complete") if verdict.complete else self._end(verdict.status, verdict.warnings[0])

    def plan(self, side: Side, speaker: Inquiry) -> Context:
        return compose(_ROLE.format(side=side) + _PLAN, self._motion(speaker), speaker.conversation, speaker.budget)

    def _round(self, number: int) -> bool:
        """Whether either side had anything to say."""
        for side in SIDES:
            self._search(side)
            material = merged([self._found[side], self._cited()])
            has_spoken = any(speech.answer.status != "not_found" for speech in self._speeches[SIDES.index(side) :: 2])
            silence = self._words["nothing_new" if has_spoken else "nothing"]
            self._speak(self._words[side].format(number), _ROLE.format(side=side) + _ARGUE, material, silence)
        return any(speech.answer.status != "not_found" for speech in self._speeches[-2:])

    def _search(self, side: Side) -> None:
        inquiry, planner = self._inquiry, self._speaker()
        reply = planner.send_fitted(lambda: self.plan(side, planner), PLAN_SCHEMA)
        inquiry.usage += planner.usage
        written = (json_in(reply.text) or {}).get("queries")
        if not isinstance(written, list):
            inquiry.warnings.append(Message("A side's searches could not be read, so it had only the claim's own."))
        own = [q.strip() for q in written if isinstance(q, str) and words(q)] if isinstance(written, list) else []
        # Both sides begin with the hits for the claim itself, so neither can miss the obvious.
        queries = dict.fromkeys([*own[:MOST_QUERIES], *[""] * (len(self._speeches) < len(SIDES))])
        parts = []
        for found in map(inquiry.search, queries):
            parts.append(material := inquiry.material(found))
            documents = ", ".join(dict.fromkeys(passage.document for passage in material.passages))
            inquiry.step(Step(f"search_{side}", found.question, documents or Message("Nothing found.")))
        self._found[side] = merged([*parts, self._found[side]])

    def _speak(self, heading: str, instructions: str, material: Material, silence: str = "") -> Answer:
        """`silence` stands for the speech of a side that has nothing to say. The judge has none."""
        inquiry, speaker, earlier = self._inquiry, self._speaker(), self._sources
        opening, live = f"{self._text}### {heading}\n", ""

        def hear(event: Event) -> None:
            nonlocal live
            if event.kind not in ("text", "reset"):
                inquiry.hear(event)
            elif (live := live + event.text if event.kind == "text" else "") != NOT_FOUND:
                inquiry.show(opening + live)

        def context() -> Context:
            # A request that the server refused must not use up numbers.
            self._sources = deepcopy(earlier)
            made = compose(
                instructions, self._motion(speaker), inquiry.conversation, speaker.budget, material, self._sources
            )
            inquiry.context = Context((), tuple(self._sources.numbered), self._left_out(made))
            if material.passages and not made.sources:
                raise InputError("No passage fits the model's window. Raise the context length, or use a larger model.")
            return made

        speaker.on_event = hear
        if material.passages or material.chains:
            said = speaker.checked(speaker.send_fitted(context), " ".join(material.notes))
        else:
            said = speaker.not_found()
        inquiry.usage += speaker.usage
        if said.status == "not_found":
            said = replace(said, text=silence or self._words["nothing_new"])
        self._speeches.append(_Speech(heading, said))
        self._unsupported += [(len(opening) + start, len(opening) + end) for start, end in said.unsupported]
        self._text = f"{opening}{said.text}\n\n"
        if self._has_begun():
            inquiry.show(self._text if silence else self._text.rstrip())
        doubts = [warning for warning in said.warnings if warning != room_warning(said.left_out)]
        if silence and not (said.complete or (said.status == "cut_off" and said.text)):
            raise ModelError(doubts[0])
        # The judge's own fault is the whole answer's, and comes first there.
        named = doubts if silence or said.complete else doubts[1:]
        inquiry.warnings += [Message("{speaker}: {doubt}", speaker=heading, doubt=doubt) for doubt in named]
        return said

    def _has_begun(self) -> bool:
        return any(speech.answer.status != "not_found" for speech in self._speeches)

    def _speaker(self) -> Inquiry:
        """For one request, with text, doubts and cost of its own."""
        return replace(self._inquiry, usage=Usage(), warnings=[], search_warnings=[], context=Context(()))

    def _motion(self, speaker: Inquiry) -> str:
        """The claim and the speeches so far, with what their sources do not bear out marked."""
        if not self._speeches:
            return speaker.question
        each = int(speaker.budget * TRANSCRIPT_SHARE) // len(self._speeches)
        told = [clip(f"{speech.heading}: {speech.answer.flagged()}", each) for speech in self._speeches]
        return f"{speaker.question}\n\nThe debate so far:\n" + quoted("memory", "\n\n".join(told))

    def _cited(self) -> Material:
        """The sources behind the speeches, the latest first."""
        numbers = dict.fromkeys(c.number for speech in reversed(self._speeches) for c in speech.answer.citations)
        return Material(tuple(_as_passage(self._sources.numbered[number - 1]) for number in numbers))

    def _left_out(self, latest: Context) -> tuple[LeftOut, ...]:
        """What one speaker had no room for, another may have read."""
        read = {source.quote.passage for source in self._sources.numbered}
        every = dict.fromkeys([*self._inquiry.context.left_out, *latest.left_out])
        return tuple(left for left in every if left.passage not in read or left.reason != "no room")

    def _end(self, status: Status, fault: str = "") -> Answer:
        citations = dict.fromkeys(citation for speech in self._speeches for citation in speech.answer.citations)
        return replace(
            self._inquiry.end(self._text.rstrip(), status, fault),
            citations=tuple(sorted(citations, key=lambda citation: citation.number)),
            unsupported=tuple(self._unsupported),
        )


def _as_passage(source: Source) -> Passage:
    quote = source.quote
    return Passage(quote.passage, quote.document, quote.start, quote.end, quote.page, source.heading, quote.text)
