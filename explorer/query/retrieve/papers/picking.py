"""Splits a question into what picks documents and what picks the passage."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from explorer.lang import language_of
from explorer.lang.definitions import abbreviates, is_abbreviation
from explorer.lang.search_words import search_words
from explorer.lang.tokens import tokens
from explorer.query.retrieve.cases import nominative_stem
from explorer.query.retrieve.intent import content_tokens, is_broad, is_function_word
from explorer.query.retrieve.papers.bridging import is_term
from explorer.query.retrieve.papers.catalogue import LEGAL_FORMS, Catalogue, Label
from explorer.query.retrieve.papers.periods import Asked, asked_periods, fit
from explorer.query.retrieve.spotting import Word, scan
from explorer.text import is_han

_WORDS = search_words()
_KINDS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _WORDS.kinds.items()}
PAPER = re.compile(_WORDS.paper, re.IGNORECASE)
_PERIOD_WORD = re.compile(_WORDS.period, re.IGNORECASE)
_LEADS_UP = re.compile(_WORDS.leads_up, re.IGNORECASE)
_DEBRIS = re.compile(r"^[\s\W]+|(?<=\s)[,;:'’\"«»()-]+(?=[\s?,.]|$)|\s+(?=[?,.:])")

_FIELD_WORTH = {"party": 1.0, "path": 0.8, "title": 0.7, "number": 1.0, "opening": 0.6}
_MOST_WEIGHED, _MOST_PICKED, _MOST_GROUPS = 400, 40, 4
_KEPT_SHARE, _MOST_OF_A_NAME = 0.6, 0.6
_PERIOD_WORTH, _KIND_WORTH, _LATER_GROUP = 5.0, 0.7, 0.5
_TIE, _PEERS_UNASKED = 0.35, 4


@dataclass(frozen=True, slots=True)
class Picks:
    """`gaps` tell by how much each picked document fits worse than the best, in log-odds. `rest` picks the passage.

    Each of `heard` is due a hit. `names` are the question's words that the cards bear. It `is_pointed` if it speaks
    of a document, and not just of a firm that is a party to one.
    """

    rest: str
    gaps: dict[str, float] = field(default_factory=dict)
    heard: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    years: tuple[str, ...] = ()
    is_pointed: bool = False
    is_scoped: bool = False
    """Whether the filter leaves only one document."""
    asks_more: bool = False
    """Whether it asks for anything but the document."""

    @property
    def best(self) -> list[str]:
        return [path for path, gap in self.gaps.items() if gap > -_TIE or path in self.heard]


def pick(catalogue: Catalogue, question: str, allowed: Collection[str]) -> Picks:
    asked, words = asked_periods(question), scan(question)
    matches = _Matcher(catalogue, question, words, asked).matches(allowed)
    is_scoped = allowed is not catalogue.ledger and len(allowed) == 1
    groups = list(_groups(catalogue, words, matches))
    if not groups and is_scoped:
        groups = [dict.fromkeys(sorted(allowed), 0.0)]
    elif not groups and (asked.periods or asked.latest or asked.over_time):
        # In a folder of reports, a period is enough.
        reports = {path: 0.0 for path in catalogue.reports if path in allowed}
        groups = [reports] if len(reports) > max(1, len(allowed) / 2) else []
    gaps: dict[str, float] = {}
    heard: list[str] = []
    kinds = {kind for kind, pattern in _KINDS.items() if pattern.search(question)}
    for number, group in enumerate(groups):
        scores = _with_periods(catalogue, group, asked, kinds)
        ranked = sorted(sorted(scores, key=catalogue.recency, reverse=True), key=lambda path: -scores[path])
        for path in ranked[:_MOST_PICKED]:
            gaps.setdefault(path, scores[path] - scores[ranked[0]] - _LATER_GROUP * bool(number))
        heard += _heard(catalogue, {path: group[path] for path in ranked}, asked)
    if not gaps:
        return Picks(question)
    for path in list(gaps):
        for amendment in (own for own in catalogue.amendments.get(path, ()) if own in allowed):
            gaps[amendment] = max(gaps[path] - _TIE, gaps.get(amendment, gaps[path] - _TIE))
    leaders = [next(path for path in gaps if path in group) for group in groups]
    named = {index for path in leaders for index in matches.get(path, ())}
    is_dated = any(map(catalogue.is_periodic, leaders)) or catalogue.ledger[leaders[0]].date in asked.days
    spans = [*(asked.spans if is_dated else ()), *_naming_spans(catalogue, question, words, named, leaders)]
    is_titled = any(PAPER.fullmatch(question, words[index].start, words[index].end) for index in named)
    rest = _without(question, words, spans)
    asks_more = bool(content_tokens(PAPER.sub(" ", rest))) and not is_broad(rest)
    return Picks(
        rest if asks_more and spans else question,
        gaps,
        tuple(dict.fromkeys(heard)),
        tuple(dict.fromkeys(words[index].token for index in sorted(named))),
        tuple(dict.fromkeys(str(period.year) for period in asked.periods if period.year)),
        is_scoped
        or is_titled
        or catalogue.ledger[leaders[0]].kind in kinds
        or (is_dated and bool(asked.spans and named)),
        is_scoped,
        asks_more,
    )


class _Matcher:
    """Finds the words that call a document by its card. A word that is only its topic does not."""

    def __init__(self, catalogue: Catalogue, question: str, words: Sequence[Word], asked: Asked) -> None:
        self._catalogue, self._words = catalogue, words
        self._written = [question[word.start : word.end] for word in words]
        self._telling = [
            index
            for index, word in enumerate(words)
            if not (is_function_word(word.token) or word.token in LEGAL_FORMS)
            and not any(start < word.end and word.start < end for start, end in asked.spans)
        ]
        bearers = catalogue.bearers
        self._tokens = [word.token if word.token in bearers else nominative_stem(word.token) for word in words]
        self._generic = {index for index in self._telling if PAPER.fullmatch(self._written[index])}
        self._proper = set(filter(self._is_proper, self._telling))

    def matches(self, allowed: Collection[str]) -> dict[str, dict[int, float]]:
        """By document, what each word that names it is worth."""
        catalogue, mass = self._catalogue, defaultdict[str, float](float)
        for token in {self._tokens[index] for index in self._telling}:
            rarity = catalogue.rarity(token)
            for path in catalogue.bearers.get(token, ()):
                mass[path] += rarity
        weighed = _heaviest({path: own for path, own in mass.items() if path in allowed})
        # Most are notes, whose titles would be matched in vain.
        bare = catalogue.depths([path for path in weighed if self._is_by_title_alone(path, self._telling)])
        found = {path: self._match(catalogue.labels[path]) for path in weighed if bare.get(path, 1)}
        for path, indexes, worth in self._respelt(allowed):
            found.setdefault(path, {}).update(dict.fromkeys(indexes, worth))
        found = {path: own for path, own in found.items() if self._anchors(own)}
        # A note's title is its subject, which chains follow already.
        notes = [path for path, own in found.items() if self._is_by_title_alone(path, own)]
        short = {path for path, depth in catalogue.depths(notes).items() if not depth}
        return {path: own for path, own in found.items() if path not in short}

    def _is_by_title_alone(self, path: str, own: Collection[int]) -> bool:
        labels = self._catalogue.labels[path]
        others = {token for label in labels if label.field in ("party", "number") for token in label.tokens}
        return not self._catalogue.ledger[path].kind and others.isdisjoint(self._tokens[index] for index in own)

    def _anchors(self, own: Collection[int]) -> bool:
        written = [self._written[index] for index in own if index not in self._generic]
        return any(len(word) > 2 or (len(word) == 2 and not word.isdigit()) for word in written)

    def _is_proper(self, index: int) -> bool:
        word, written = self._words[index], self._written[index]
        if not word.marked or is_han(written) or len(written) < 2 or (written.isdigit() and len(written) < 3):
            return False
        is_opening = word.opens_sentence and written.istitle()
        return not is_term(word.token) and not (is_opening and (not written.isascii() or _is_everyday(written)))

    def _match(self, labels: Sequence[Label]) -> dict[int, float]:
        found: dict[int, float] = {}
        for label in labels:
            for run in self._runs(label):
                is_whole = len({self._tokens[index] for index in run}) >= len(set(label.tokens))
                if label.field == "opening":
                    is_name = self._is_code(run) and (len(run) > 1 or not _is_everyday(self._written[run[0]]))
                    named = run if is_name and not self._proper.isdisjoint(run) else []
                elif is_han(self._written[run[0]]):
                    named = run if len(run) > 1 and (is_whole or label.field == "party") else []
                elif len(run) > 1:
                    is_most = len(run) >= _MOST_OF_A_NAME * len(label.tokens)
                    named = run if is_most or not self._proper.isdisjoint(run) or self._is_code(run) else []
                else:
                    is_name = label.field == "party" and self._tokens[run[0]] == label.tokens[0]
                    named = run if is_name and (is_whole or not _is_everyday(self._written[run[0]])) else []
                    named = named or [index for index in run if self._names_alone(index, label)]
                for index in named:
                    found[index] = max(found.get(index, 0), _FIELD_WORTH[label.field])
        return found

    def _names_alone(self, index: int, label: Label) -> bool:
        """A capital is not enough for an everyday word out of the middle of a name."""
        is_first = self._tokens[index] == label.tokens[0]
        return index in self._proper and (is_first or label.field == "path" or not _is_everyday(self._written[index]))

    def _is_code(self, run: Sequence[int]) -> bool:
        return all(self._words[index].marked for index in run)

    def _runs(self, label: Label) -> Iterator[list[int]]:
        """Words that follow each other both in the question and in the label."""
        pairs, run = set(pairwise(label.tokens)), list[int]()
        for index in self._telling:
            token = self._tokens[index]
            if run and (self._tokens[run[-1]], token) not in pairs:
                yield run
                run = []
            if token in label.tokens:
                run.append(index)
        if run:
            yield run

    def _respelt(self, allowed: Collection[str]) -> Iterator[tuple[str, list[int], float]]:
        """Names that a file's name runs together, and a party's name cut down to a few letters."""
        catalogue = self._catalogue
        for first, second in pairwise(self._telling):
            joined = tokens(self._written[first] + self._written[second]) if first in self._proper else []
            paths = catalogue.bearers.get(joined[0], ()) if len(joined) == 1 else ()
            yield from ((path, [first, second], _FIELD_WORTH["path"]) for path in paths if path in allowed)
        for index in self._proper:
            if len(short := self._written[index]) > 2 and is_abbreviation(short) and short.isalpha():
                for name, own in catalogue.parties.get(short[0].casefold(), {}).items():
                    if abbreviates(short, name):
                        yield from ((path, [index], _FIELD_WORTH["party"] / 2) for path in own if path in allowed)


def _heaviest(mass: dict[str, float]) -> list[str]:
    return sorted(sorted(mass), key=mass.__getitem__, reverse=True)[:_MOST_WEIGHED]


def _is_everyday(word: str) -> bool:
    """Only English has a list of its everyday words. In another language, a word in small letters is taken for one."""
    return language_of(word).is_everyday(word.lower()) if word.isascii() else word.islower()


def _groups(
    catalogue: Catalogue, words: Sequence[Word], matches: dict[str, dict[int, float]]
) -> Iterator[dict[str, float]]:
    """The documents that the best match stands among; then those of each other party that the question names."""
    taken: set[str] = set()
    for number in range(_MOST_GROUPS):
        worths = {path: {words[index].token: worth for index, worth in own.items()} for path, own in matches.items()}
        scores = {
            path: sum(worth * min(catalogue.rarity(token), 6) for token, worth in own.items() if token not in taken)
            for path, own in worths.items()
            if not number or _names_a_party(catalogue.labels[path], own.keys() - taken)
        }
        if not scores:
            return
        best = max(sorted(scores), key=scores.__getitem__)
        rarest = max(worths[best].keys() - taken, key=lambda token: (worths[best][token], catalogue.rarity(token)))
        yield {
            path: score
            for path, score in scores.items()
            if score >= _KEPT_SHARE * scores[best] or rarest in worths[path]
        }
        taken.update(worths[best])


def _names_a_party(labels: Sequence[Label], named: Collection[str]) -> bool:
    return any(label.field == "party" and all(token in named for token in label.tokens[:2]) for label in labels)


def _with_periods(catalogue: Catalogue, group: dict[str, float], asked: Asked, kinds: set[str]) -> dict[str, float]:
    """Of several periods the last counts most, since its report looks back on the others."""
    last = max(asked.periods, default=None)
    periodic = [path for path in group if catalogue.ledger[path].date or catalogue.period(path).year]
    newest = max(periodic, key=catalogue.recency, default="") if asked.latest else ""
    scores = {}
    for path, score in group.items():
        document, named = catalogue.ledger[path], catalogue.period(path)
        fits = [fit(period, named, document) - 0.2 * (period != last) for period in asked.periods]
        worth = max(fits, default=0) + 0.6 * (document.date in asked.days) + 0.5 * (path == newest)
        scores[path] = score + _PERIOD_WORTH * worth + _KIND_WORTH * (document.kind in kinds)
    return scores


def _heard(catalogue: Catalogue, group: dict[str, float], asked: Asked) -> list[str]:
    """The best document, and that of each period asked for. If no period is told, those of all. `group` is ranked."""
    best = next(iter(group))
    peers = [path for path in group if catalogue.is_periodic(path) and group[path] >= _KEPT_SHARE * group[best]]
    if not catalogue.is_periodic(best):
        return [best]
    if not asked.periods and (asked.over_time or not asked.latest):
        return [best, *peers] if asked.over_time else [best, *peers[:_PEERS_UNASKED]]
    heard = [best]
    for period in asked.periods if len(asked.periods) > 1 else ():
        fits = {path: fit(period, catalogue.period(path), catalogue.ledger[path]) for path in peers}
        heard += [path for path in [max(fits, key=fits.__getitem__)] if fits[path] >= 0.4]
    return heard


def _naming_spans(
    catalogue: Catalogue, question: str, words: Sequence[Word], named: set[int], paths: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """The named words, and those after them that go on as the document introduces its parties."""
    documents = [catalogue.ledger[path] for path in paths]
    quotes = [document.title for document in documents] + [p.quote for own in documents for p in own.parties]
    pairs = {pair for quote in dict.fromkeys(quotes) for pair in pairwise(tokens(quote))}
    endings = {*LEGAL_FORMS, "s", *(token for own in documents for p in own.parties for token in tokens(p.role))}
    is_named = False
    for index, word in enumerate(words):
        goes_on = is_named and not word.opens_sentence and ":" not in question[words[index - 1].end : word.start]
        is_named = index in named or (
            goes_on and (word.token in endings or (words[index - 1].token, word.token) in pairs)
        )
        if is_named:
            yield word.start, word.end


def _without(question: str, words: Sequence[Word], spans: Sequence[tuple[int, int]]) -> str:
    """The little words that lead up to a span go with it."""
    cut = [any(start < word.end and word.start < end for start, end in spans) for word in words]
    written = [question[word.start : word.end] for word in words]
    for index in range(1, len(words)):
        cut[index] |= cut[index - 1] and bool(PAPER.fullmatch(written[index]) or _PERIOD_WORD.fullmatch(written[index]))
    for index in reversed(range(len(words) - 1)):
        is_little = _LEADS_UP.fullmatch(written[index]) or _PERIOD_WORD.fullmatch(written[index])
        is_initial = question[words[index].end :].startswith(".") and len(written[index]) == 1
        cut[index] |= cut[index + 1] and bool(is_little or words[index].token in LEGAL_FORMS or is_initial)
    letters = list(question)
    for index in (index for index, is_cut in enumerate(cut) if is_cut):
        end = words[index + 1].start if cut[index + 1 : index + 2] == [True] else words[index].end
        letters[words[index].start : end] = " " * (end - words[index].start)
    return " ".join(_DEBRIS.sub("", "".join(letters)).split())
