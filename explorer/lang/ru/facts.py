"""All the facts of a document's lines, with pronouns traced back to the people that they mean."""

from collections.abc import Iterator, Sequence

from explorer.lang.found import Fact, Span
from explorer.lang.qualifiers import qualified
from explorer.lang.ru import models
from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.clauses import Clauses, verb_lemma
from explorer.lang.ru.frames import FRAMES, Frame
from explorer.lang.ru.phrases import Layout, Link, Memory
from explorer.lang.ru.places import find_places
from explorer.lang.ru.roles import find_roles, find_stakes
from explorer.lang.ru.terms import genus
from explorer.lang.ru.tokens import CLOSING_QUOTES, DASHES, Entity, Line
from explorer.lang.ru.wording import WORDING
from explorer.lang.wording import Parse
from explorer.model.facts import Qualifiers

LONGEST_PARSED = 120
"""In tokens. The parser's cost grows with the square of the length, and its accuracy falls."""


def _joins_concepts(frame: Frame) -> bool:
    return "concept" in frame.subjects and "concept" in frame.objects


# Most sentences of a manual have none of these verbs, and their beginnings show that without the dictionary.
_CONCEPT_VERBS = tuple({verb[:3] for verb, frames in FRAMES.items() if any(map(_joins_concepts, frames))})


def find_facts(lines: Sequence[Line]) -> Iterator[Fact]:
    parsed = [line for line in lines if _is_worth_parsing(line)]
    trees = models.dependencies([[token.text for token in line.tokens] for line in parsed])
    for line, tree in zip(parsed, trees, strict=True):
        for token, (head, relation) in zip(line.tokens, tree, strict=True):
            token.head, token.relation = head, relation

    memory = Memory()
    spans: dict[Entity, Span] = {}
    for line in lines:
        spans.update((e, line.span(e)) for outer in line.entities for e in outer.with_inner())
        links = list(_definition(line))
        parse = Parse(line.sentence, [spans[e] for e in line.entities if e.type != "concept"], WORDING)
        if line.has_names or line[0].relation:
            layout = Layout(line, memory, parse)
            clauses = Clauses(layout)
            parse.verbs = clauses.verbs()
            links += [*find_places(layout), *find_stakes(layout)]
            links += find_roles(layout, clauses.holders_of) if line.has_names else ()
            links += clauses.links() if line[0].relation else ()
            memory.note(layout)
        facts = []
        for link in links:
            subject, object = (spans.get(entity) or line.span(entity) for entity in (link.subject, link.object))
            quote, title = (line.sentence.start, line.sentence.end), Qualifiers(title=link.title)
            facts.append(Fact(subject, link.type, object, *quote, link.negated, title, cue=link.cue))
        yield from qualified(facts, parse)


def _is_worth_parsing(line: Line) -> bool:
    has_names = line.has_names
    if len(line.tokens) > LONGEST_PARSED or not (has_names or sum(e.specificity >= 0.5 for e in line.entities) > 1):
        return False
    lemmas = {verb_lemma(token) for token in line.tokens if has_names or token.lower.startswith(_CONCEPT_VERBS)}
    frames = [frame for lemma in lemmas for frame in FRAMES.get(lemma, ())]
    if has_names:
        return bool(frames or lemmas & v.APPOINTMENTS)
    return any(map(_joins_concepts, frames))


def _definition(line: Line) -> Iterator[Link]:
    """«X — это Y», «X (gloss) — Y», «X является Y» and «X не является Y»."""
    term = line.entities[0] if line.entities else None
    if not term or term.type == "person" or not line.is_first_word(term.first):
        return
    index = line.past_bracket(term.stop + (line[term.stop].text in CLOSING_QUOTES), 20)
    is_dashed = line[index].text in DASHES
    says_this = is_dashed and line[index + 1].lower == "это"
    index += is_dashed + says_this
    negated = line[index].lower == "не"
    index += negated
    is_verbal = line[index].lower in ("является", "являются")
    is_glossary = is_dashed and line.sentence.kind == "paragraph" and term.specificity >= 0.5
    if (says_this or is_verbal or is_glossary) and not line.sentence.text.endswith("?"):
        link = genus(line, index + is_verbal, "ablt" if is_verbal else "nomn")
        if link and not (negated and line[index].lower in ("просто", "только")):
            yield Link(term, link[0], link[1], negated)
