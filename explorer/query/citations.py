"""An answer checked against the sources that the model was given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from explorer.lang import ANY
from explorer.lang.sentences import sentences
from explorer.lang.tokens import name_key, tokens
from explorer.messages import Message
from explorer.model.answer import Citation, Source
from explorer.text import HAN, fold, trimmed, words

MOST_IN_A_RANGE = 50
SHORTEST_QUOTE = 8

_REFERENCE = rf"(?:{ANY.questions.source}\s*|\^)?\d{{1,4}}"
_MARKER = re.compile(
    rf" ?[\[【［]\s*({_REFERENCE}(?:\s*[,;，、–-]\s*{_REFERENCE})*)\s*[\]】］](?!\(\w+:)", re.IGNORECASE
)
_CODE = re.compile(r"```.*?(?:```|$)|`[^`\n]*`", re.DOTALL)
_QUOTATION = re.compile(
    r'"([^"\n]+)"|“([^”\n]+)”|«((?:[^«»\n]|«[^«»\n]*»)+)»|„([^“”\n]+)[“”]|「([^」\n]+)」|^> ?(.+)', re.M
)
_ELLIPSIS = re.compile(r"…|\.{3}|\[[^\]]*\]")
_LIST_NUMBER = re.compile(r"^[\s#*]*\d+[.)、](?!\d)", re.MULTILINE)
_FIGURE = re.compile(r"\d{1,3}(?:[ ,.'\u00a0\u202f]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_HAS_HAN = re.compile(f"[{HAN}]")


def without_citations(text: str) -> str:
    return _MARKER.sub("", text)


def mentions(text: str, name: str) -> bool:
    """Whether the text holds the name, in any letter case and with any endings."""
    wanted = name_key(name)
    return bool(wanted) and f" {wanted} " in f" {name_key(text)} "


def check_citations(
    answer: str, sources: Sequence[Source], also_known: str = ""
) -> tuple[tuple[Citation, ...], list[str]]:
    """The citations that resolve, and a warning for each source number, quotation or figure that does not.

    `also_known` is the rest of what the model was told, such as the question: repeating that invents nothing.
    """
    prose = _CODE.sub(lambda code: " " * len(code[0]), answer)
    by_number = {source.number: source for source in sources}
    claims: defaultdict[int, str] = defaultdict(str)
    for marker in _MARKER.finditer(prose):
        for number in _numbers(marker[1]):
            claims[number] += " " + _claim_before(prose, marker.start())
    warnings: list[str] = [
        Message("The answer cites [{number}], which is not among its sources.", number=number)
        for number in claims
        if number not in by_number
    ]
    if not claims:
        warnings.append(Message("The answer cites no source, so it cannot be checked against the documents."))
    known = [also_known, *(f"{s.quote.document} {s.quote.page or ''} {s.heading}\n{s.quote.text}" for s in sources)]
    warnings += _unfounded_quotations(prose, known, by_number)
    if figures := _unfounded_figures(without_citations(prose), "\n".join(known)):
        warnings.append(Message("These figures are not in the sources: {figures}.", figures=list(figures)))
    cited = sorted(claims.keys() & by_number.keys())
    return tuple(_citation(by_number[number], claims[number]) for number in cited), warnings


def _numbers(references: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", references):
        if last and 0 < int(last) - int(first) < MOST_IN_A_RANGE:
            yield from range(int(first), int(last) + 1)
        else:
            yield from map(int, filter(None, (first, last)))


def _claim_before(answer: str, position: int) -> str:
    """The sentence that a marker ends or follows; for a marker that opens a line, that line."""
    line = without_citations(answer[answer.rfind("\n", 0, position) + 1 : position])
    spans = list(sentences(line))
    return line[slice(*spans[-1])] if spans else without_citations(answer[position:].partition("\n")[0])


def _citation(source: Source, claim: str) -> Citation:
    """Quotes the sentence that shares the most with the claim, or all of the source if none stands out."""
    whole, wanted = source.quote, set(tokens(claim))
    spans = [span for line in re.finditer(r"(?s).+?(?:\n\s*\n|\n(?=\W)|$)", whole.text) for span in _sentences(line)]
    shared = [wanted.intersection(tokens(whole.text[start:end])) for start, end in spans]
    # A word that is all over the source says little about which sentence is meant.
    scores = [sum(len(word) / sum(word in other for other in shared) for word in words) for words in shared]
    best = max(range(len(spans)), key=scores.__getitem__, default=None)
    stands_out = best is not None and len(shared[best]) >= min(2, len(wanted)) > 0
    start, end = spans[best] if best is not None and stands_out else trimmed(whole.text, 0, len(whole.text))
    return Citation(
        source.number,
        whole.document,
        whole.page,
        whole.text[start:end],
        whole.start + start,
        whole.start + end,
        whole.passage,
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
        marker = _MARKER.match(answer, found.end())
        cited = {index for index, number in enumerate(sources, 1) if marker and number in _numbers(marker[1])}
        # Russian puts names in quotation marks, and declines them.
        is_name = len(words(quotation)) <= 3 and any(mentions(text, quotation) for text in known)
        if not (holders or is_name):
            yield Message("This quotation is not in the sources: “{quotation}”", quotation=quotation)
        elif cited and holders - {0} and not (holders & cited or is_name):
            yield Message(
                "This quotation is not in the source that it cites, but in [{number}]: “{quotation}”",
                number=min(holders - {0}),
                quotation=quotation,
            )


def _letters(text: str) -> str:
    """What is left of a text when case, spacing and punctuation do not matter."""
    return "".join(words(text))


def _unfounded_figures(answer: str, known: str) -> list[str]:
    """A single digit is let pass: it is mostly the model's own counting."""
    known = fold(known)
    stated = {_value(figure) for figure in (*_FIGURE.findall(known), *re.findall(r"\d+", known))}
    unfounded = (
        figure
        for figure in _FIGURE.findall(fold(_LIST_NUMBER.sub("", answer)))
        if len(figure) > 1 and _value(figure) not in stated and not _is_date_of(figure, stated)
    )
    return list(dict.fromkeys(unfounded))


def _value(figure: str) -> str:
    """The same for 1,200.50 and 1 200,5."""
    whole, _, fraction = re.sub(r"(?<=\d)(?<!^0)\D(?=\d{3}(?!\d))", "", figure).replace(",", ".").partition(".")
    return f"{whole.lstrip('0')}.{fraction.rstrip('0')}"


def _is_date_of(figure: str, stated: set[str]) -> bool:
    """12.03.2021 may stand for "12 March 2021"."""
    date = re.fullmatch(r"(\d\d?)\.\d\d?\.(\d{4})", figure)
    return date is not None and {_value(part) for part in date.groups()} <= stated
