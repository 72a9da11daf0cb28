"""What each name of a document names. Its own words and all its contexts vote."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from explorer.lang.en import vocabulary as v
from explorer.lang.en.formal import is_legal_form
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.names import NATION, NUMERAL, TERM, Name
from explorer.lang.en.tokens import Line, is_common, is_plain, singular
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, PRODUCT, WORK

Vote = tuple[str, float]

CERTAIN = 4.0
"""A name with this many votes from its own words needs no context."""

_ENOUGH = 1.5
_PLACE_VOTES = {"country": 9.0, "region": 4.5, "city": 4.0, "town": 2.5}
_DESCRIPTION = re.compile(r"(?:\([^()]{0,60}\))?(?:,?w?r?br?t|,t)((?:[CDjrdg;]|(?<=[Cj])[,a]){0,8}[nj]{0,4}n)")
_LIFE_DATES = re.compile(
    r"[^()]{0,60}\(\s*(?:[^()]{0,60}\b(?:born|died|née)\b|[^()]{0,40}\d{4}\s*[–-][^()]{0,30}\d{4})"
)
_OFFICER = re.compile(r" (?:C[EFOT]O|(?i:chief \w+ officer|chief executive|chair(?:man|woman)|shareholders))\b")
_NUMBERED = re.compile(r"\d")
_TAKES_A_FIRM = frozenset(("owns", "owned", "bought"))
_LINKS = frozenset(("of", "for", "on", "upon"))
_CODE_NAME = re.compile(r"[A-Za-z]*[a-z][A-Z]\w*|[A-Za-z]+-?\d\w*|\w+\.(?:js|io)")


def key_of(text: str) -> str:
    text = text.removeprefix("The ")
    return text.title() if text.isupper() and " " in text else text


@lru_cache(maxsize=100_000)
def own_votes(name: str) -> tuple[Vote, ...]:
    return tuple(_own_votes(name))


def _own_votes(name: str) -> Iterator[Vote]:
    known, words = lexicon(), name.replace(",", "").split()
    if name in v.COUNTRIES or name in v.REGIONS:
        yield LOCATION, _PLACE_VOTES["country"]
    elif rank := known.places.get(name):
        yield LOCATION, _PLACE_VOTES[rank] + (len(words) > 1) * 2 - is_common(name) * 1.5
    if name in v.WELL_KNOWN:
        yield v.WELL_KNOWN[name], 5
    if len(words) == 1:
        if name.removesuffix("s").isupper() or _NUMBERED.search(name):
            yield PERSON, -5
            yield LOCATION, -1 - 2 * (not name.isalpha() and "." not in name)
        if is_plain(name) and name not in known.surnames and name not in v.REGIONS:
            yield PERSON, -6
            yield LOCATION, -3
        if not is_common(name) and (name in known.given_names or name in known.surnames):
            yield PERSON, 1.5
        elif name.endswith(v.PLACE_ENDINGS) and not is_common(name):
            yield LOCATION, 1.5
        elif _CODE_NAME.fullmatch(name) and not name.startswith(("Mc", "Mac")):
            yield PRODUCT, 1.5
        return
    link = next((index for index, word in enumerate(words) if index and word in _LINKS), len(words))
    core = words[:link]
    while len(core) > 1 and (core[-1][0].isdigit() or NUMERAL.fullmatch(core[-1]) or core[-1] in ("Jr.", "Sr.")):
        core.pop()
    first, head = core[0], core[-1]
    is_given = first in known.given_names
    if is_legal_form(words[-1]):
        yield ORGANIZATION, 12
    elif head in v.HEADS and not (head in v.SURNAME_HEADS and is_given and len(words) == 2):
        yield v.HEADS[head], 6
    elif first == "General" and head.endswith("s") and len(words) == 2:
        yield ORGANIZATION, 4  # A soldier's rank has been parted from his name.
    elif first in v.OPENERS:
        yield v.OPENERS[first], 2 if is_common(head) and head not in v.OPENERS else 4
    elif len(core) <= 5 and not any(_NUMBERED.search(word) or word in ("and", "&") for word in words):
        rare = sum(not is_common(word) or word in known.surnames for word in core[1:])
        if link < len(words) and len(core) == 1 and all(map(is_plain, words[link + 1 :])):
            return
        if is_given or first.partition("-")[0] in known.given_names:
            yield PERSON, (2.5 if is_common(first) else 3.5) + (1 if rare or len(core) == 1 else -1.5)
        elif link < len(words) and len(core) == 1 and not is_common(first):
            yield PERSON, 2.5
        elif any(len(word) == 2 and word[1] == "." for word in core):
            yield PERSON, 4
        elif first in ("St.", "Saint"):
            yield LOCATION, 1.5
        elif first in known.places and is_common(head) and head.endswith("s"):
            yield ORGANIZATION, 3
        elif rare == len(core) - 1 and not is_common(first) and not first.isupper() and first not in v.NATIONS:
            yield PERSON, 2.5 if head in known.surnames or head in known.given_names else 1.5
    elif "&" in words:
        yield ORGANIZATION, 2


def _context_votes(line: Line, name: Name, following: Name | None) -> Iterator[Vote]:
    words, tags, first, end = line.words, line.tags, name.first, name.end
    if name.hint == "quoted":
        yield WORK, 3.5
        first, end = first - 1, end + 1
    elif name.hint == TERM:
        return
    elif name.hint:
        yield name.hint, 8 if name.hint == PERSON else 20
    before, after = line.word(first - 1).lower(), line.word(end)
    is_modifier = tags[end : end + 1] in ("s", "n")
    if words[name.first] == "The":
        yield WORK, 1.6
    if before.isdigit() and v.HEADS.get(words[name.end - 1]) == LOCATION:
        yield LOCATION, 6
    if before == "the":
        if not is_modifier:
            yield PERSON, -3
    elif before in v.NOUNS and not is_modifier:
        yield v.NOUNS[before], 4
    elif before in _TAKES_A_FIRM and not is_modifier:
        yield ORGANIZATION, 1.5
        yield PERSON, -3
    elif before in v.BEFORE:
        yield v.BEFORE[before], 2
    elif before == "in" and (singular(line.word(first - 2).lower()), before) not in _GOVERNORS and not is_modifier:
        yield LOCATION, 0.5 if name.text.isupper() or is_common(words[end - 1]) else 2
    elif before in ("of", "at", "for", "by", "to", "from", "in") and not is_modifier:
        governor = line.word(first - 2).lower()
        if vote := _GOVERNORS.get((singular(governor), before)):
            yield vote, 2.5
    if after in v.AFTER:
        yield v.AFTER[after], 2
    elif after in ("CEO", "CFO", "CTO", "Chairman", "chairman", "spokesman", "spokeswoman", "shares", "employees"):
        # A signature line runs "Ida M. Berg" into her post.
        yield PERSON if "CIC" in tags[first:end] else ORGANIZATION, 3
    elif after[:1] in ("'", "’") and _OFFICER.match(line.sentence.text, line.ends[end]):
        yield ORGANIZATION, 3
    elif after in v.NOUNS and before == "the" and v.NOUNS[after] in (LOCATION, ORGANIZATION):
        yield v.NOUNS[after], 1.5
    elif after == "," and following and following.first == end + 1 and is_region(following.text):
        yield LOCATION, 0 if before in ("by", "with", "and") else 3
    if after == "," and line.word(end + 1) in ("who", "Ph.D.", "M.D.", "Esq"):
        yield PERSON, 2
    elif after == "(" and _LIFE_DATES.match(line.sentence.text, line.starts[end]):
        yield PERSON, 3 if first else 6
    described = _DESCRIPTION.match(tags, end) if not first or tags[first - 1] != "i" or after == "," else None
    if described and (kind := v.NOUNS.get(words[described.end() - 1])):
        yield kind, 3 if first and tags[first - 1] == "i" else 8


_GOVERNORS = {
    (word, preposition): kind
    for kind, preposition, words in (
        (
            LOCATION,
            "of",
            "city town village province state district county region island suburb capital municipality",
        ),
        (LOCATION, "of", "north south east west northeast northwest southeast southwest coast king queen duke mayor"),
        (LOCATION, "to", "moved emigrated travelled traveled flew relocated"),
        (ORGANIZATION, "of", "ceo cfo chairman director founder subsidiary member board employee shareholder share"),
        (ORGANIZATION, "at", "work worked working studied educated professor engineer partner manager analyst"),
        (ORGANIZATION, "for", "work worked working play played playing"),
        (ORGANIZATION, "by", "acquired published employed manufactured"),
        (ORGANIZATION, "in", "share stake invested investment investor shareholder"),
        (ORGANIZATION, "of", "acquisition takeover"),
        (ORGANIZATION, "from", "graduated borrowed"),
        (PERSON, "of", "son daughter wife husband father mother brother sister widow death grandson"),
        (PERSON, "by", "directed written composed founded played sung painted"),
        (PERSON, "to", "married"),
    )
    for word in words.split()
}


def is_region(name: str) -> bool:
    return (
        lexicon().places.get(name) in ("country", "region")
        or name in v.REGIONS
        or name in v.COUNTRIES
        or name.endswith((" County", " Province", " District", " Region", " Oblast", " Voivodeship", "shire"))
    )


def is_wider(name: str, other: str) -> bool:
    """Whether `other, name` reads as an address and not as a list."""
    known = lexicon().places
    sizes = {"town": 1, "city": 1, "region": 2, "country": 3}
    if name in ("Washington", "New York", "Victoria") or other == "Washington":
        return known.get(other) not in ("region", "country") or other == "Washington"
    size, other_size = (
        sizes.get(known.get(place, ""), 0) or (2.5 if place in v.REGIONS else 1.5 if is_region(place) else 0)
        for place in (name, other)
    )
    return size > other_size or not other_size or (size == 2 and other == "New York")


def kinds_of(lines: Sequence[Line], names: Sequence[Sequence[Name]], hints: dict[str, Vote]) -> dict[str, str]:
    """The type of each name by `key_of` it; `concept` where nothing tells."""
    votes: dict[str, dict[str, float]] = {}
    stands_for: dict[str, str] = {}
    listed_together: list[tuple[str, str]] = []
    for line, own in zip(lines, names, strict=True):
        for index, name in enumerate(own):
            if name.hint == NATION:
                continue
            key = key_of(name.text)
            tally = votes.get(key)
            if tally is None:
                tally = votes[key] = defaultdict(float)
                for kind, weight in (*own_votes(key), hints[key]) if key in hints else own_votes(key):
                    tally[kind] += weight
            following = own[index + 1] if index + 1 < len(own) else None
            for kind, weight in _context_votes(line, name, following):
                tally[kind] += weight
            if not following or following.hint == NATION or following.first > name.end + 2:
                continue
            gap = line.tags[name.end : following.first]
            is_abbreviation = gap in ("(", "(q") and following.text.isupper() and following.text[0] == key[0]
            if is_abbreviation or (gap == "(q" and key.startswith(f"{following.text} ")):
                stands_for[following.text] = key
            elif gap in ("a", ",a") or (gap == "," and line.tags[following.end : following.end + 1] in (",", "a")):
                listed_together.append((key, key_of(following.text)))
    kinds = {key: _winner(tally) for key, tally in votes.items()}
    _share_with_short_forms(kinds, votes)
    for a, b in (*listed_together, *((b, a) for a, b in reversed(listed_together))):
        is_open = not any(weight >= _ENOUGH for weight in votes[b].values()) and not is_common(b)
        if is_open and kinds[a] not in (CONCEPT, *(kind for kind, weight in own_votes(b) if weight < -CERTAIN)):
            kinds[b] = kinds[a]
    kinds.update((short, kinds[long]) for short, long in stands_for.items())
    return kinds


def type_by_spelling(name: str) -> str:
    """The type of a Latin-script name that has no English around it."""
    tally: dict[str, float] = defaultdict(float)
    for kind, weight in own_votes(key_of(name)):
        tally[kind] += weight
    return _winner(tally)


def _winner(tally: dict[str, float]) -> str:
    kind = max(tally, key=tally.__getitem__, default=CONCEPT)
    return kind if tally.get(kind, 0) >= _ENOUGH else CONCEPT


def _share_with_short_forms(kinds: dict[str, str], votes: dict[str, dict[str, float]]) -> None:
    """`Brandt` is a person where `Tomas Brandt` is one, and `Norvik` a company where `Norvik Holdings` is."""
    for name, kind in list(kinds.items()):
        if " " in name and kind in (PERSON, ORGANIZATION):
            words = name.partition(" of ")[0].removesuffix(" Jr.").split()
            shorts = ((words[-1], 6.0), (words[0], 3.0)) if kind == PERSON else ((words[0], 1.6),)
            for short, weight in shorts:
                if short in votes and not (kind == ORGANIZATION and kinds[short] == LOCATION):
                    votes[short][kind] += weight
                    kinds[short] = _winner(votes[short])
