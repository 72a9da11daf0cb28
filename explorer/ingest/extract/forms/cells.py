"""What one cell or field holds: names, a post, a date, a share or a sum."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from explorer.lang import ANY, CAPITAL, SMALL, language_of
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, Span
from explorer.lang.protocol import Quantities
from explorer.lang.quantities import Sum
from explorer.model.facts import Qualifiers
from explorer.text import HAN, trimmed

Place: TypeAlias = tuple[int, int]

LABELS = "|".join(f"(?P<{key}>{pattern})" for key, pattern in ANY.forms.labels.items())
NAMED = (PERSON, ORGANIZATION, LOCATION)

_HEADER = re.compile(f"(?:{LABELS})(?:s| names?)?(?:, .*)?", re.IGNORECASE)
_BRACKET = re.compile(r"[(（][^()（）]*[)）]")
_EMPTY = re.compile(ANY.forms.empty, re.IGNORECASE)
_NAME = re.compile(rf"[«\"“]?(?:[{CAPITAL}À-Þ{HAN}]|\d+[{CAPITAL}])[^@:=!?。]{{1,99}}")
_WORD = re.compile(rf"\b[{SMALL}]{{2,}}\b|[{HAN}]")
_LONG_WORD = re.compile(rf"\b[{SMALL}]{{3,}}")
_LIST_PART = re.compile(r"[^;；、\n]+")
_NOTE = re.compile(r"(?:\s*(?:[*†]+|[(（][^()（）]*[)）]))+\s*$")
_NUMBER = re.compile(r"\d[\d\s.,]*")
_POSTS = {relation: re.compile(pattern, re.IGNORECASE) for relation, pattern in ANY.forms.posts.items()}
_JOB, _NOT_YET, _PAST = (re.compile(own, re.IGNORECASE) for own in (ANY.forms.job, ANY.forms.not_yet, ANY.forms.past))
_BETWEEN_POSTS = re.compile(rf"\s*(?:[;/&、]|\b(?:{'|'.join(sorted(ANY.grammar.and_words))})\b)\s*", re.IGNORECASE)
_END_OF_TITLE = re.compile(
    rf"\.\s+[{CAPITAL}][{SMALL}]|\s*[(（]|,?(?:\s+[{SMALL}]{{1,5}})?(?:\s+\w+\s+\d\d?,)?\s+\d{{4}}\b"
    rf"|\s+[{SMALL}]{{1,5}}\s+\w+\s+\d{{4}}"
)
_IN_PERCENT = re.compile(f"[%％]|{ANY.forms.percent}", re.IGNORECASE)
_SINCE = re.compile(rf",? {ANY.forms.labels['since']} ")
_STATUS = re.compile(rf"^(?:{ANY.forms.past}|{ANY.forms.filler})\s+", re.IGNORECASE)
_DEPUTY = re.compile(ANY.forms.deputy, re.IGNORECASE)
_LONGEST_TITLE = 120
_MOST_NAMES = 20


@lru_cache(maxsize=10_000)
def key_of(header: str) -> str:
    """The key in `FormWords.labels`, or ""."""
    match = _HEADER.fullmatch(" ".join(_BRACKET.sub(" ", header).split()).strip(":：* "))
    return (match.lastgroup or "") if match else ""


def relation_of_post(title: str) -> str:
    """ "" if it is no post. "President, Consumer Group" heads only a part, and a nominee holds nothing yet."""
    if _NOT_YET.search(title):
        return ""
    held: list[str] = []
    for posts in _STATUS.sub("", title).split(";"):
        *parts, last = (part.strip() for part in posts.split(","))
        if not parts or (_JOB.search(last) and last.count(" ") < 6):
            held += (post for part in (*parts, last) for post in _BETWEEN_POSTS.split(part))
    held = held if len(held) < 2 or not _DEPUTY.search(title) else []
    whole = (relation for relation, pattern in _POSTS.items() if any(map(pattern.fullmatch, held)))
    return next(whole, "works_at" if _JOB.search(title) else "")


def is_nomination(text: str) -> bool:
    return bool(_NOT_YET.search(text))


class Cells:
    """`coined` gathers the spans for names that only a header or a label gives away."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = text
        self._known = sorted(span for span in spans if not span.tentative)
        self.coined: set[Span] = set()

    def words(self, place: Place) -> str:
        return " ".join(self.text[slice(*place)].split())

    def known_in(self, place: Place) -> list[Span]:
        return self._known[bisect_left(self._known, (place[0],)) : bisect_left(self._known, (place[1],))]

    def names(self, place: Place, type: str = "") -> list[Span]:
        """A cell of prose names nobody: it is left to the sentence rules, which can tell a denial from a fact."""
        if _EMPTY.fullmatch(self.words(place)):
            return []
        inside = self.known_in(place)
        if type == LOCATION and (places := [span for span in inside if span.type == LOCATION]):
            return places if self._holds_only(place, inside) or self._is_address(place) else []
        if type and not any(span.type == type for span in inside) and (len(inside) < 2 or type == ORGANIZATION):
            return [span for part in _LIST_PART.finditer(self.text, *place) if (span := self.whole(part.span(), type))]
        return inside if len(inside) <= _MOST_NAMES and self._holds_only(place, inside) else []

    def _holds_only(self, place: Place, spans: Sequence[Span]) -> bool:
        edges = [place[0], *(edge for span in spans for edge in (span.start, span.end)), place[1]]
        rest = " ".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return ANY.grammar.and_words.issuperset(_WORD.findall(_BRACKET.sub(" ", rest)))

    def _is_address(self, place: Place) -> bool:
        return any(map(str.isdigit, self.text[slice(*place)])) and "," in self.text[slice(*place)]

    def whole(self, place: Place, type: str) -> Span | None:
        """The cell as one name of that type, without its footnote."""
        note = _NOTE.search(self.text, *place)
        start, end = trimmed(self.text, place[0], note.start() if note else place[1])
        inside = self.known_in((start, end))
        if len(inside) == 1 and inside[0].type in (type, PERSON, ORGANIZATION) and inside[0].start - start < 2:
            is_all = end - inside[0].end < 2 or (type == PERSON and " " in inside[0].name)
            if is_all and type in ("", inside[0].type):
                return inside[0]
        name = self.words((start, end))
        if not _NAME.fullmatch(name) or _EMPTY.fullmatch(name) or len(_LONG_WORD.findall(name)) > 1:
            return None
        return self.coin(start, end, type or CONCEPT, name)

    def signer(self, name: Span) -> Span:
        """A signature runs together with its rule, or with the printed name beside it."""
        words = self.text[name.start : name.end]
        for gap in re.finditer(r"\s+", words):
            signed, printed = (
                "".join(filter(str.isalpha, part)).lower() for part in (words[: gap.start()], words[gap.end() :])
            )
            if signed == printed:
                return self.coin(name.start + gap.end(), name.end, PERSON, words[gap.end() :])
        bare = words.rstrip("_")
        is_ruled = bare != words and name.type == PERSON
        return self.coin(name.start, name.start + len(bare), PERSON, bare) if is_ruled else name

    def coin(self, start: int, end: int, type: str, name: str) -> Span:
        """A form writes a person in capitals, and with the surname first."""
        if type == PERSON:
            surname, comma, given = name.partition(", ")
            parts = f"{given} {surname}".split() if comma and " " not in surname else surname.split()
            if len(parts) == 3 and re.search(f"{ANY.forms.patronymic}$", parts[-1], re.IGNORECASE):
                parts = [*parts[1:], parts[0]]
            name = " ".join(part.title() if part.isupper() else part for part in parts)
        span = Span(start, end, type, name)
        self.coined.add(span)
        return span

    def title(self, place: Place) -> str:
        words = self.words(place)
        end = _END_OF_TITLE.search(words)
        return words[: end.start() if end else None].strip(" .,;:：，_-–—|")

    def qualified(self, known: Qualifiers, key: str, place: Place, header: str = "") -> Qualifiers:
        """With what this cell adds. A bare number takes its unit from the `header`: "Price, $ million"."""
        words = self.words(place)
        reader = language_of(words + header).quantities
        if key == "share":
            return known._replace(share=_share(words, header, reader) or known.share)
        if key == "amount":
            paid = _sum(words, header, reader)
            return known._replace(amount=paid.amount, currency=paid.currency) if paid else known
        dates = [date.iso for date in reader.find_dates(words)]
        if key == "role":
            title = self.title(place)
            is_past = known.ended or bool(_PAST.search(title))
            shown = _STATUS.sub("", title) if len(title) <= _LONGEST_TITLE else None
            known = known._replace(title=shown, ended=is_past)
            since = _SINCE.match(words, words.find(title) + len(title))
            dates = dates[:1] if since else []
        if key == "until" and dates:
            return known._replace(until=dates[-1], ended=True)
        if len(dates) == 2 and key == "date":
            return known._replace(since=dates[0], until=dates[1], ended=True)
        return known._replace(since=dates[0]) if len(dates) == 1 else known


def _share(words: str, header: str, reader: Quantities) -> float | None:
    """None for "less than 1%"."""
    if _NUMBER.fullmatch(words) and _IN_PERCENT.search(header):
        words += "%"
    shares = reader.find_shares(words) if _NUMBER.fullmatch(words.rstrip("%％ ")) else []
    return shares[0].percent if len(shares) == 1 else None


def _sum(words: str, header: str, reader: Quantities) -> Sum | None:
    unit = re.split("[,(（]", header, maxsplit=1)[-1].strip(" )）") if _NUMBER.fullmatch(words) else ""
    sign, _, scale = unit.partition(" ")
    sums = reader.find_sums(f"{sign} {words} {scale}" if len(sign) == 1 or sign.isupper() else f"{words} {unit}")
    return sums[0] if len(sums) == 1 else None
