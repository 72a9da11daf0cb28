"""The training examples, from the public data that the model card credits."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from explorer.index_settings import IndexSettings
from explorer.ingest.analyse import analyse
from explorer.ingest.extract.learned.prose import Prose
from explorer.ingest.readers import read
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Span, apart
from explorer.lang.sentences import sentences
from training.examples import Example, Read, Thing, by_rules, family_fact, judged, types_by
from training.labelled import is_labelled, labelled
from training.written import written

Row = dict[str, Any]
Names = dict[str, list[str]]

_PRONOUN = re.compile(r"(?:he|she|his|her|him|i|my|me|they|their|it|its|we|our)", re.IGNORECASE)
_LONGEST = 520
_FARTHEST_STATED = 70
_RUSSIAN_CUES = re.compile(
    "директор|глав[аеоуы]|возглав|влад[ее]|принадлеж|дочерн|купил|приобре|основа[лт]|компани|банк"
    "|акцион|концерн|холдинг|корпораци|фирм[аыуе]"
)


def sources(data: Path) -> dict[str, Callable[[Random], Iterable[Example]]]:
    core, knowledgenet, finre, factrueval = (
        _rows(data / "facts" / f"{name}-train.jsonl") for name in ("core", "knowledgenet", "finre", "factrueval")
    )
    companies, firms = _companies(finre), [name for name in _spellings(core) if name[-1].isalnum()]
    english, russian = _names(knowledgenet) | {"O": firms}, {"O": [name for name in firms if len(name) < 16]}
    return {
        "core": lambda _: _ruled("core", "en", (row["text"][a:b] for row in core for a, b in _places(row["text"]))),
        "knowledgenet": lambda _: (_annotated("knowledgenet", "en", row, 0.4) for row in _merged(knowledgenet)),
        "factrueval": lambda _: _factrueval(factrueval),
        "finre": partial(_finre, finre, companies),
        **{file: partial(written, file, english, 18) for file in ("en", "en-papers")},
        **{file: partial(written, file, russian, 24) for file in ("ru", "ru-news", "ru-papers")},
        "zh": partial(written, "zh", {"O": [name for name in companies if len(name) > 2]}, 24),
        "sec10q": lambda _: _papers("sec10q", sorted((data / "documents/sec10q/docs").iterdir())),
        "cuad": lambda _: _papers("cuad", sorted((data / "documents/cuad/docs").iterdir())[::2]),
        "musique": partial(_musique, data / "musique"),
        "rubq": lambda _: _ruled("rubq", "ru", filter(_RUSSIAN_CUES.search, _passages(data / "rubq"))),
        "chinese": partial(_plain_chinese, data),
    }


def _finre(rows: Iterable[Row], companies: Sequence[str], random: Random) -> Iterator[Example]:
    for row in _merged(rows):
        row = _with_companies(row, companies)
        yield _annotated("finre", "zh", row, 0.3)
        yield _annotated("finre-swapped", "zh", _swapped(row, companies, random), 0.3, group=row["text"])


def _musique(folder: Path, random: Random) -> Iterator[Example]:
    texts = list(_passages(folder))
    return _ruled(
        "musique", "en", [*(text for text in texts if is_labelled("musique", text)), *_some(texts, 2000, random)]
    )


def _plain_chinese(data: Path, random: Random) -> Iterator[Example]:
    laws = (file.read_text(encoding="utf-8") for file in sorted((data / "documents/stard/docs").iterdir()))
    texts = _some(_passages(data / "cmrc"), 700, random) + _some(_sentences(laws), 300, random)
    return (judged("chinese", "zh", text, others=0.5) for text in texts if len(text) < 110)


def _rows(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]


def _merged(rows: Iterable[Row]) -> list[Row]:
    """A set lists a sentence again for each pair in it."""
    by_text: dict[tuple[str, ...], Row] = {}
    for row in rows:
        empty = {"things": [], "facts": [], "pairs": []}
        whole = by_text.setdefault((row["text"], *row["families"]), row | empty)
        whole["things"] += [thing for thing in row["things"] if thing not in whole["things"]]
        at = [whole["things"].index(thing) for thing in row["things"]]
        whole["facts"] += [(at[a], family, at[b]) for a, family, b in row["facts"]]
        whole["pairs"] += [(at[a], at[b]) for a, b in row["pairs"]]
    return list(by_text.values())


def _annotated(source: str, language: str, row: Row, others: float, group: str = "") -> Example:
    text, types = row["text"], types_by(row["facts"])
    things = [
        Thing(tuple((a, b) for a, b in spans if not _PRONOUN.fullmatch(text[a:b])), types.get(index, ORGANIZATION))
        for index, spans in enumerate(row["things"])
    ]
    options = {key: row[key] for key in ("families", "pairs", "unjudged") if key in row}
    return judged(source, language, text, things, row["facts"], others=others, group=group, **options)


def _factrueval(rows: Iterable[Row]) -> Iterator[Example]:
    """Its facts are labelled for whole articles, so a sentence is taken to state one only if the names are near."""
    for row in rows:
        for start, end in _places(row["text"]):
            if example := labelled("factrueval", "ru", row["text"][start:end]):
                yield example
                continue
            things = [[(a - start, b - start) for a, b in spans if start <= a < b <= end] for spans in row["things"]]
            gaps = {
                (a, family, b): min((abs(x - y) for x, _ in things[a] for y, _ in things[b]), default=_LONGEST)
                for a, family, b in row["facts"]
            }
            near = [fact for fact, gap in gaps.items() if gap < _FARTHEST_STATED]
            # A name that is in no fact may be of any type, which the rules then tell.
            things = [spans if any(i in (a, b) for a, _, b in near) else [] for i, spans in enumerate(things)]
            own = {"text": row["text"][start:end], "things": things, "facts": near, "families": row["families"]}
            if len((example := _annotated("factrueval", "ru", own, 1.0)).names) > 1:
                yield example


def _spellings(rows: Iterable[Row]) -> list[str]:
    return sorted({row["text"][a:b] for row in rows for spans in row["things"] for a, b in spans})


def _names(rows: Iterable[Row]) -> Names:
    names = defaultdict(set)
    for row in rows:
        schools = {b for _, family, b in row["facts"] if family == "studied"}
        for index, type in types_by(row["facts"]).items():
            name = row["text"][slice(*row["things"][index][0])]
            if re.fullmatch(r"[A-Z][\w .]+\w", name) and (type != PERSON or " " in name):
                names["U" if index in schools else {PERSON: "P", LOCATION: "L"}.get(type, "O")].add(name)
    return {letter: sorted(own) for letter, own in names.items()}


def _companies(rows: Sequence[Row]) -> list[str]:
    """FinRE labels two names in a sentence. One that it labels in a fair share of its sentences is a name in all."""
    labelled = Counter(row["text"][slice(*spans[0])] for row in rows for spans in row["things"])
    everything = "\n".join(row["text"] for row in rows)
    return sorted(name for name, count in labelled.items() if len(name) > 1 and everything.count(name) <= 6 * count)


def _with_companies(row: Row, companies: Sequence[str]) -> Row:
    text = row["text"]
    labelled = [Span(a, b, "", "") for spans in row["things"] for a, b in spans]
    named = sorted((name for name in companies if name in text), key=len, reverse=True)
    more = (Span(*found.span(), "", name) for name in named for found in re.finditer(re.escape(name), text))
    return row | {"things": row["things"] + [[span[:2]] for span in apart([*labelled, *more]) if span.name]}


def _swapped(row: Row, companies: Sequence[str], random: Random) -> Row:
    """With made-up names of the same length, so that the model learns what a name looks like and where it stands."""
    letters = list(row["text"])
    for spans in row["things"]:
        start, end = spans[0]
        if end - start > 2 and not row["text"][start:end].isascii():
            donors = (name for name in iter(lambda: random.choice(companies), "") if not name[:2].isascii())
            made_up = [next(donors)[0], next(donors)[1]] if random.random() < 0.5 else list(next(donors)[:2])
            for start, end in spans:
                letters[start : start + 2] = made_up if end - start > 2 else letters[start : start + 2]
    return row | {"text": "".join(letters)}


def _papers(source: str, files: Iterable[Path]) -> Iterator[Example]:
    """Nearly every pair in a filing or a contract is unrelated. The rules' facts are taken as true."""
    seen = set()
    for file in files:
        evidence = analyse(read(file), file.name, "", IndexSettings())
        prose, findings = Prose(evidence), evidence.findings
        names = {name.form: Span(0, 0, name.type, name.name) for name in findings.names if name.role == "entity"}
        spans = [names[m.form]._replace(start=m.start, end=m.end) for m in findings.mentions if m.form in names]
        stated = [
            (prose.cleaned.offset(s.start), prose.cleaned.offset(s.end), fact)
            for s in findings.statements
            if s.subject in names and s.object in names and not s.negated
            if (fact := family_fact(names[s.subject], s.type, names[s.object]))
        ]
        for language, sentence in prose.sentences(spans):
            own = [span.shifted(-sentence.start) for span in sentence.known]
            shape = re.sub(r"[\W\d]+", "", sentence.text)[:80]
            if language.code == "en" and len(sentence.text) < _LONGEST and _may_be_related(own) and shape not in seen:
                seen.add(shape)
                facts = {fact for start, end, fact in stated if start < sentence.end and sentence.start < end}
                text, found = sentence.text, Read(own, facts)
                yield labelled(source, "en", text, found) or judged(source, "en", text, others=1.0, read=found)


def _may_be_related(names: Sequence[Span]) -> bool:
    return len({name.name for name in names}) > 1 and any(name.type in (PERSON, ORGANIZATION) for name in names)


def _ruled(source: str, language: str, texts: Iterable[str]) -> Iterator[Example]:
    for text in dict.fromkeys(texts):
        if example := labelled(source, language, text):
            yield example
        elif len(text) < _LONGEST and _may_be_related((found := by_rules(language, text)).names):
            yield judged(source, language, text, others=0.8, read=found)


def _places(text: str) -> Iterator[tuple[int, int]]:
    return (place for line in re.finditer(".+", text) for place in sentences(text, *line.span()))


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    return (text[start:end] for text in texts for start, end in _places(text) if 20 < end - start < 320)


def _passages(folder: Path) -> Iterator[str]:
    return _sentences(row["text"].replace("\u0301", "") for row in _rows(folder / "corpus.jsonl"))


def _some(texts: Iterable[str], count: int, random: Random) -> list[str]:
    distinct = sorted(set(texts))
    return random.sample(distinct, min(count, len(distinct)))
