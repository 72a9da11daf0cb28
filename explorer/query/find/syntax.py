"""The language of queries for every match. From the loosest: OR, AND (also a space), NOT, NEAR."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from explorer.lang import ANY
from explorer.messages import Message, sentences
from explorer.model.matches import QueryError
from explorer.text import HAN, is_han

LETTER = rf"[^\W_{HAN}²³¹\u2070-\u209f]"
"""A raised digit is a footnote's mark, and no part of the word before it."""
MARKS = "\u0300-\u036f\u00ad\u200c\u200d\u2060"
WORD = rf"[{HAN}]|{LETTER}+(?:[{MARKS}]+{LETTER}*)*"
"""Each Chinese character is a word."""

NEAR_WORDS, _FARTHEST, _MOST_EDITS, _DEEPEST = 10, 1_000, 2, 40
_LONG_WORD = 8
_CONTEXT = 24
_OPERATORS = {word: name for name, words in ANY.questions.operators.items() for word in words}
_OPERATORS |= {"&": "AND", "&&": "AND", "|": "OR", "||": "OR"}
_CLOSING = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "「": "」"}
_QUOTES = '"“”„«»「」'
_BARE = re.compile(rf"\|+|[^\s()（）|{_QUOTES}]+")
_QUERY_WORD = re.compile(rf"(?P<word>{WORD})(?P<sign>\+\+|#(?!\w))?(?P<mark>\*|~\d*)?")
_STRAY = re.compile(r"[*~]|\?(?=\w)")


class Word(NamedTuple):
    """`sign` is the ++ or # that ends it. With `edits`, it may be misspelt. `is_exact` rules out its other forms."""

    text: str
    sign: str = ""
    is_prefix: bool = False
    edits: int = 0
    is_exact: bool = False


class Phrase(NamedTuple):
    """One word or more, as `written`. `gaps` tells for each but the first whether anything stood before it."""

    written: str
    words: tuple[Word, ...]
    gaps: tuple[bool, ...]


class Near(NamedTuple):
    """At most `words` others lie between the two, in either order."""

    first: "Query"
    second: "Query"
    words: int


class AllOf(NamedTuple):
    parts: tuple["Query", ...]


class AnyOf(NamedTuple):
    parts: tuple["Query", ...]


class Not(NamedTuple):
    part: "Query"


Query: TypeAlias = Phrase | Near | AllOf | AnyOf | Not


class _Token(NamedTuple):
    """`kind` is an operator's name, a bracket, "phrase" or "end"."""

    kind: str
    start: int
    end: int
    phrase: Phrase | None = None
    distance: int = NEAR_WORDS


def parse(text: str) -> tuple[Query, list[Message]]:
    """The query, and warnings of what it may not mean. Raises `QueryError`."""
    parser = _Parser(text)
    return parser.whole(), parser.warnings


def phrases_of(query: Query) -> Iterator[Phrase]:
    match query:
        case Phrase():
            yield query
        case Near(first, second):
            yield from (*phrases_of(first), *phrases_of(second))
        case Not(part):
            yield from phrases_of(part)
        case AllOf(parts) | AnyOf(parts):
            yield from (phrase for part in parts for phrase in phrases_of(part))


def _has_place(query: Query) -> bool:
    return isinstance(query, Phrase | Near) or (isinstance(query, AnyOf) and all(map(_has_place, query.parts)))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._depth = text, 0
        self.warnings: list[Message] = []
        self._tokens = [_Token("end", len(text), len(text)), *reversed(list(self._scan()))]

    def whole(self) -> Query:
        if self._next.kind == "end":
            raise self._error(Message("The query has no word to look for."), 0, len(self._text))
        query = self._any_of(None)
        if self._next.kind == ")":
            raise self._at(self._next, Message("This bracket closes nothing."))
        return query

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, kind: str) -> _Token | None:
        return self._tokens.pop() if self._next.kind == kind else None

    def _any_of(self, after: _Token | None) -> Query:
        parts = [self._all_of(after)]
        while operator := self._take("OR"):
            parts.append(self._all_of(operator))
        return AnyOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def _all_of(self, after: _Token | None) -> Query:
        parts = [self._negated(after)]
        while self._next.kind not in ("OR", ")", "end"):
            parts.append(self._negated(self._take("AND")))
        return AllOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def _negated(self, after: _Token | None) -> Query:
        is_negated = False
        while operator := self._take("NOT"):
            after, is_negated = operator, not is_negated
        query = self._near(after)
        return Not(query) if is_negated else query

    def _near(self, after: _Token | None) -> Query:
        query, depth = self._operand(after), self._depth
        while operator := self._take("NEAR"):
            self._descend(operator)
            if self._next.kind == "NOT" or not (_has_place(query) and _has_place(other := self._operand(operator))):
                raise self._at(
                    operator, Message("Each side of NEAR must be a word, a phrase, or several joined by OR.")
                )
            query = Near(query, other, operator.distance)
        self._depth = depth
        return query

    def _operand(self, after: _Token | None) -> Query:
        token = self._tokens.pop()
        if token.phrase:
            return token.phrase
        if token.kind == "(":
            self._descend(token)
            query = self._any_of(token)
            if not self._take(")"):
                raise self._at(token, Message("This bracket is never closed."))
            self._depth -= 1
            return query
        if after and (after.kind != "(" or token.kind in (")", "end")):
            raise self._at(after, Message("A word or a phrase must follow “{sign}”.", sign=self._written(after)))
        if token.kind == ")":
            raise self._at(token, Message("This bracket closes nothing."))
        raise self._at(token, Message("A word or a phrase must stand before “{sign}”.", sign=self._written(token)))

    def _descend(self, token: _Token) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._at(token, Message("The query is nested too deeply."))

    def _scan(self) -> Iterator[_Token]:
        text, at = self._text, 0
        while at < len(text):
            start, sign = at, text[at]
            is_exact = sign == "=" and text[at + 1 : at + 2].strip() != ""
            at += is_exact
            if sign.isspace():
                at += 1
            elif sign in "(（)）":
                yield _Token("(" if sign in "(（" else ")", start, at := at + 1)
            elif sign == "-" and text[at + 1 : at + 2].strip() and not text[at - 1 : at].strip(" \t\n(（"):
                yield _Token("NOT", start, at := at + 1)
            elif text[at] in _QUOTES:
                at = self._after_quotation(at)
                yield self._phrase(start + is_exact + 1, at - 1, is_exact)
            elif bare := _BARE.match(text, at):
                at = bare.end()
                if not is_exact and (operator := self._operator(bare)):
                    yield operator
                elif re.search(rf"{WORD}|[*~]", bare[0]):
                    yield self._phrase(*bare.span(), is_exact)
            else:
                raise self._error(Message("A word or a phrase must follow “{sign}”.", sign=sign), start, at)

    def _after_quotation(self, start: int) -> int:
        text, closing = self._text, _CLOSING.get(self._text[start])
        if closing is None:
            raise self._error(Message("This quotation mark closes nothing."), start, start + 1)
        end = next((at for at in range(start + 1, len(text)) if text[at] in closing), None)
        if end is None:
            raise self._error(Message("This quotation mark is never closed."), start, start + 1)
        if text[end + 1 : end + 2] in ("*", "~"):
            advice = Message("Put * or ~ after a word inside the phrase. For words close together, use NEAR/5.")
            raise self._error(advice, end + 1, end + 2)
        return end + 1

    def _operator(self, bare: re.Match[str]) -> _Token | None:
        word, slash, distance = bare[0].partition("/")
        kind = _OPERATORS.get(word.upper())
        if kind == "NEAR" and slash:
            if not (distance.isdecimal() and len(distance) < 5 and int(distance) <= _FARTHEST):
                fault = Message("NEAR/ takes a number of words from 0 to {most:,}, as in NEAR/5.", most=_FARTHEST)
                raise self._error(fault, *bare.span())
            return _Token(kind, *bare.span(), distance=int(distance))
        if kind and not slash and word not in _OPERATORS:
            self.warnings.append(
                Message(
                    "“{word}” was looked for as a word. To use it as an operator, write {operator}.",
                    word=word,
                    operator=word.upper(),
                )
            )
        return _Token(kind, *bare.span()) if kind and not slash and word in _OPERATORS else None

    def _phrase(self, start: int, end: int, is_exact: bool) -> _Token:
        found = list(_QUERY_WORD.finditer(self._text, start, end))
        marks = {
            word.start("mark") for word in found if word["mark"] and not re.match(LETTER, self._text[word.end() : end])
        }
        for stray in _STRAY.finditer(self._text, start, end):
            if stray.start() not in marks:
                fault = Message(
                    "A word may end in * for any ending, or in ~ for near spellings. No other sign is a wildcard."
                )
                raise self._error(fault, *stray.span())
        if not found:
            raise self._error(Message("There is no word between these quotation marks."), start - 1, end + 1)
        words = tuple(self._word(word, is_exact) for word in found)
        gaps = tuple(word.start() > before.end() for before, word in pairwise(found))
        return _Token("phrase", start, end, Phrase(self._text[start:end], words, gaps))

    def _word(self, found: re.Match[str], is_exact: bool) -> Word:
        text, mark, edits = found["word"], found["mark"] or "", 0
        if mark.startswith("~"):
            if is_han(text):
                raise self._error(Message("Near spellings are not looked for in Chinese."), *found.span("mark"))
            if mark not in ("~", "~1", "~2"):
                raise self._error(Message("A near spelling differs by ~1 or ~2 letters."), *found.span("mark"))
            edits = int(mark[1:] or (1 if len(text) < _LONG_WORD else _MOST_EDITS))
        return Word(text, found["sign"] or "", mark == "*", edits, is_exact)

    def _written(self, token: _Token) -> str:
        return self._text[token.start : token.end]

    def _at(self, token: _Token, fault: Message) -> QueryError:
        return self._error(fault, token.start, token.end)

    def _error(self, fault: Message, start: int, end: int) -> QueryError:
        first, last = max(0, start - _CONTEXT), end + _CONTEXT
        around = (
            f"{'…' * bool(first)}{self._text[first:start]}▶{self._text[start:last]}{'…' * (last < len(self._text))}"
        )
        place = Message("See character {number}: {around}", number=start + 1, around=" ".join(around.split()))
        error = QueryError(sentences(fault, place) if self._text.strip() else fault)
        error.start, error.end = start, end
        return error
