"""Questions that an LLM writes from the workspace's passages. Its answers are checked against them, not trusted."""

import random
import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from explorer.errors import InputError, ModelError
from explorer.gate import Clearance, Gate
from explorer.lang import ANY
from explorer.lang.tokens import name_key, tokens
from explorer.llm.chat import Chat
from explorer.llm.protocol import STRING, Request, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import clip, count_tokens
from explorer.messages import Message
from explorer.model.answer import Usage
from explorer.model.evaluation import Question, QuestionSet
from explorer.model.evidence import Passage
from explorer.progress import Progress, Report
from explorer.query.citations import mentions
from explorer.store.protocol import Store

_RULES = (
    "Write it in the sources' language, so that it makes sense to someone who has not seen them. "
    "The answer is a few words copied exactly from a source, and must not be in the question. "
    f'Reply with JSON alone: {{"question": "...", "answer": "..."}}\n{DATA_RULE}'
)
ONE_HOP = f"Write one question about a specific fact in the source. {_RULES}"
TWO_HOP = (
    "Both sources speak of the thing named in the <graph> tag. Write one question that needs both: describe that "
    f"thing by a fact from the first source, without naming it, and ask for a fact about it from the second. {_RULES}"
)
SCHEMA = object_of(question=STRING, answer=STRING)

_TRIES_EACH = 3
_FEWEST_TOKENS, _FRAMING = 8, 90
_BRIDGES_SEEN, _MOST_FILES, _MENTIONS_SEEN = 5000, 6, 30
# Such a question means nothing to a search, which is not shown the passages.
_POINTS_AT_SOURCE = re.compile(ANY.questions.points_at_source, re.IGNORECASE)


class _Seed(NamedTuple):
    passages: tuple[Passage, ...]
    bridge: str = ""


def generated(store: Store, chat: Chat, count: int, report: Report) -> QuestionSet:
    """Half are two-hop, as far as the graph joins documents. The same workspace gives the same passages."""
    if count < 1:
        raise InputError("Ask for one question at least.")
    gate = Gate(store, Clearance())
    made: dict[str, Question] = {}
    usage, rejected, problems = Usage(), 0, []

    def tell(*_: object) -> None:
        report(Progress("generate", len(made), count, "Writing questions"))

    try:
        for seeds, goal in ((_pairs(store, gate), count // 2), (_singles(store, gate), count)):
            for seed in islice(seeds, _TRIES_EACH * (goal - len(made))):
                tell()
                reply = chat.complete(_request(seed, chat.connection.prompt_tokens), tell)
                usage += reply.usage
                question = _checked(reply.text, seed)
                if question is None or made.setdefault(name_key(question.question), question) is not question:
                    rejected += 1
                if len(made) == goal:
                    break
    except ModelError as error:
        if not made:
            raise
        problems.append(str(error))
    if not usage.requests:
        raise InputError("The workspace has no passage long enough to write a question from.")
    if not made:
        raise ModelError("None of the model's {count} questions could be checked against its passages.", count=rejected)
    if len(made) < count:
        problems.append(
            Message(
                "Only {done} of {total} questions were written; {count} more failed their check.",
                done=len(made),
                total=count,
                count=rejected,
            )
        )
    return QuestionSet(
        Message("Written by {model}", model=chat.connection.model), tuple(made.values()), tuple(problems), usage
    )


def _singles(store: Store, gate: Gate) -> Iterator[_Seed]:
    """A passage from each document in turn, so that one long file does not supply them all."""
    chance = random.Random(0)
    paths = [document.path for document in store.evidence.documents()]
    chance.shuffle(paths)
    piles = []
    for path in paths:
        ids = [passage.id for evidence in store.evidence.load([path]) for passage in evidence.passages]
        cleared = gate.passages(ids)
        usable = [cleared[key] for key in ids if key in cleared and len(tokens(cleared[key].text)) >= _FEWEST_TOKENS]
        chance.shuffle(usable)
        piles.append(usable)
        yield from [_Seed((usable.pop(),))] if usable else []
    while piles := [pile for pile in piles if pile]:
        yield from (_Seed((pile.pop(),)) for pile in piles)


def _pairs(store: Store, gate: Gate) -> Iterator[_Seed]:
    """Passages of two documents that share an entity which few others name."""
    chance = random.Random(0)
    entities = gate.nodes(store.graph.top_nodes(_BRIDGES_SEEN, roles=["entity"]))
    nodes = [node for node in entities if 2 <= node.documents <= _MOST_FILES]
    chance.shuffle(nodes)
    for node in sorted(nodes, key=lambda node: node.type == "concept"):
        quotes = gate.mentions([node.id], _MENTIONS_SEEN).get(node.id, [])
        passages = gate.passages({quote.passage for quote in quotes})
        ordered = [passages[key] for key in sorted(passages)]
        if pairs := [(a, b) for a, b in combinations(ordered, 2) if a.document != b.document and a.text != b.text]:
            yield _Seed(chance.choice(pairs), node.name)


def _request(seed: _Seed, budget: int) -> Request:
    instructions = TWO_HOP if seed.bridge else ONE_HOP
    room = max(0, budget - count_tokens(instructions + seed.bridge) - _FRAMING) // len(seed.passages)
    parts = [quoted("source", clip(passage.embedded_text, room)) for passage in seed.passages]
    parts += [quoted("graph", seed.bridge)] if seed.bridge else []
    return Request.of(instructions, "\n".join(parts), SCHEMA)


def _checked(reply: str, seed: _Seed) -> Question | None:
    written = json_in(reply) or {}
    question, answer = written.get("question"), written.get("answer")
    if not (isinstance(question, str) and isinstance(answer, str) and tokens(question)) or _POINTS_AT_SOURCE.search(
        question
    ):
        return None
    if mentions(question, answer) or not any(mentions(passage.embedded_text, answer) for passage in seed.passages):
        return None
    # Naming the shared entity, or asking for it, takes one passage and not two.
    if seed.bridge and (mentions(question, seed.bridge) or name_key(answer) == name_key(seed.bridge)):
        return None
    documents = tuple(passage.document for passage in seed.passages)
    return Question(" ".join(question.split()), (answer.strip(),), documents, "model-labelled", len(documents))
