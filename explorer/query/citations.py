"""An answer checked against the sources that the model was given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.lang.citation_markers import CODE, MARKER, numbers_in, without_code
from explorer.lang.sentences import sentences
from explorer.lang.tokens import name_key, tokens
from explorer.messages import Message
from explorer.model.answer import Citation, Source
from explorer.query.details import Known, details_in
from explorer.text import HAN, trimmed, words

SHORTEST_QUOTE = 8

_QUOTATION = re.compile(
    r'"([^"\n]+)"|“([^”\n]+)”|«((?:[^«»\n]|«[^«»\n]*»)+)»|„([^“”\n]+)[“”]|「([^」\n]+)」|^> ?(.+)', re.M
)
_ELLIPSIS = re.compile(r"…|\.{3}|\[[^\]]*\]")
_HAS_HAN = re.compile(f"[{HAN}]")


class Checked(NamedTuple):
    citations: tuple[Citation, ...]
    warnings: list[str]
    unsupported: tuple[tuple[int, int], ...]


def without_citations(text: str) -> str:
    return MARKER.sub("", text)


def cited_runs(line: str) -> Iterator[tuple[str, list[int]]]:
    """Each stretch of an answer up to its markers and the punctuation after them, with the numbers that they cite."""
    done = 0
    for run in re.finditer(rf"(?P<markers>(?:{MARKER.pattern})+)(?P<stop>[.,;:!?。，；]*)", line, re.IGNORECASE):
        cited = [number for marker in MARKER.finditer(run["markers"]) for number in numbers_in(marker[1])]
        yield line[done : run.start()].strip() + run["stop"], cited
        done = run.end()
    if rest := line[done:].strip():
        yield rest, []


def mentions(text: str, name: str) -> bool:
    """Whether the text holds the name, in any letter case and with any endings."""
    wanted = name_key(name)
    return bool(wanted) and f" {wanted} " in f" {name_key(text)} "


def check_citations(answer: str, sources: Sequence[Source], also_known: str = "") -> Checked:
    """The citations that resolve, and a warning for each source number, quotation, figure, date or name that does not.

    `also_known` is the rest of what the model was told, such as the question: repeating that invents nothing.
    """
    prose = without_code(answer)
    by_number = {source.number: source for source in sources}
    claims: defaultdict[int, str] = defaultdict(str)
    code: defaultdict[int, list[str]] = defaultdict(list)
    for marker in MARKER.finditer(prose):
        for number in numbers_in(marker[1]):
            claims[number] += " " + _claim_before(prose, marker.start())
            code[number][:0] = CODE.findall(answer, answer.rfind("\n", 0, marker.start()) + 1, marker.start())
    warnings: list[str] = [
        Message("The answer cites [{number}], which is not among its sources.", number=number)
        for number in claims
        if number not in by_number
    ]
    if not claims:
        warnings.append(Message("The answer cites no source, so it cannot be checked against the documents."))
    known = [also_known, *map(_whole, sources)]
    warnings += _unfounded_quotations(prose, known, by_number)
    unsupported = sorted(_unsupported(prose, by_number, also_known))
    if unsupported:
        items = list(dict.fromkeys(answer[start:end] for start, end in unsupported))
        warnings.append(Message("These are not in the sources that are cited for them: {items}.", items=items))
    cited = sorted(claims.keys() & by_number.keys())
    citations = tuple(_citation(by_number[number], claims[number], code[number]) for number in cited)
    return Checked(citations, warnings, tuple(unsupported))


def _whole(source: Source) -> str:
    return f"{source.quote.document} {source.quote.page or ''} {source.heading}\n{source.quote.text}"


def _unsupported(answer: str, sources: dict[int, Source], also_known: str) -> Iterator[tuple[int, int]]:
    """A sentence rests on the sources that it cites, or else on the next cited in its line, or else on any."""
    bare = MARKER.sub(lambda marker: " " * len(marker[0]), answer)
    details = details_in(bare)
    for line in re.finditer(".+", bare):
        markers = list(MARKER.finditer(answer, *line.span()))
        starts = [start for start, _ in sentences(bare, *line.span())]
        cited: list[int] = []
        for start, end in reversed(list(pairwise([line.start(), *starts[1:], line.end()]))):
            own = [number for marker in markers if start <= marker.start() < end for number in numbers_in(marker[1])]
            cited = [number for number in own if number in sources] or cited
            if inside := [detail for detail in details if start <= detail.start < end]:
                known = Known("\n".join([also_known, *(_whole(sources[number]) for number in cited or sources)]))
                yield from ((detail.start, detail.end) for detail in inside if not known.has(detail))


def _claim_before(answer: str, position: int) -> str:
    """The sentence that a marker ends or follows; for a marker that opens a line, that line."""
    line = without_citations(answer[answer.rfind("\n", 0, position) + 1 : position])
    spans = list(sentences(line))
    return line[slice(*spans[-1])] if spans else without_citations(answer[position:].partition("\n")[0])


def _citation(source: Source, claim: str, code: Sequence[str]) -> Citation:
    """Quotes the line with the `code` that the claim shows, or else the sentence that shares the most with the claim,
    or all of the source if none stands out."""
    whole, wanted = source.quote, set(tokens(claim))
    spans = [span for line in re.finditer(r"(?s).+?(?:\n\s*\n|\n(?=\W)|$)", whole.text) for span in _sentences(line)]
    shared = [wanted.intersection(tokens(whole.text[start:end])) for start, end in spans]
    # A word that is all over the source says little about which sentence is meant.
    scores = [sum(len(word) / sum(word in other for other in shared) for word in words) for words in shared]
    best = max(range(len(spans)), key=scores.__getitem__, default=None)
    stands_out = best is not None and len(shared[best]) >= min(2, len(wanted)) > 0
    start, end = spans[best] if best is not None and stands_out else trimmed(whole.text, 0, len(whole.text))
    shown = max((snippet for each in code if (snippet := each.strip("`")) in whole.text), key=len, default="")
    if len(shown) >= SHORTEST_QUOTE and not shown.isidentifier():
        line = next(line for line in re.finditer(".+", whole.text) if shown in line[0])
        start, end = trimmed(whole.text, *line.span())
    return Citation(
        source.number,
        whole.document,
        whole.page,
        whole.text[start:end],
        whole.start + start,
        whole.start + end,
        whole.passage,
        source.outside,
    )


def _sentences(block: re.Match[str]) -> Iterator[tuple[int, int]]:
    return sentences(block.string, *block.span())


def _unfounded_quotations(answer: str, known: Sequence[str], sources: dict[int, Source]) -> Iterator[str]:
    texts = [_letters(text) for text in known]
    for found in _QUOTATION.finditer(answer):
        quotation = without_citations(next(filter(None, found.groups()))).strip()
        pieces = [_letters(piece) for piece in _ELLIPSIS.split(quotation)]
        if sum(map(len, pieces)) < (SHORTEST_QUOTE // 2 if _HAS_HAN.search(quotation) else SHORTEST_QUOTE):
            continue
        holders = {index for index, text in enumerate(texts) if all(piece in text for piece in pieces)}
        marker = MARKER.match(answer, found.end())
        cited = {index for index, number in enumerate(sources, 1) if marker and number in numbers_in(marker[1])}
        # Russian puts names in quotation marks, and declines them.
        is_name = len(words(quotation)) <= 3 and any(mentions(text, quotation) for text in known)
        if not (holders or is_name):
            yield Message("This quotation is not in the sources: “{quotation}”", quotation=quotation)
        elif cited and holders - {0} and not (holders & cited or is_name):
            yield Message(
                "This quotation is not in the source that it cites, but in [{number}]: “{quotation}”",
                number=list(sources)[min(holders - {0}) - 1],
                quotation=quotation,
            )


def _letters(text: str) -> str:
    """What is left of a text when case, spacing and punctuation do not matter."""
    return "".join(words(text))
