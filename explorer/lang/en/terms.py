"""The terms that documentation is made of: noun phrases, and what a text defines or marks up."""

import re
from collections.abc import Iterator

from explorer.lang.en import vocabulary as v
from explorer.lang.en.phrases import Stream
from explorer.lang.en.relations import ROLES
from explorer.lang.en.tokens import is_common, singular
from explorer.lang.found import CONCEPT, PERSON, Span
from explorer.lang.word_lists import listed

_PHRASE = re.compile(r"[jn]*n")
_DEFINES = re.compile(r"\s+(?:is an? |is defined as |are defined as |refers to |means )")
_INTRODUCES = re.compile(r"(?:\b(?:called|termed|known as|the term) [\"“]?)$")
_ABBREVIATED = re.compile(r" \(([A-Z]{2,6})s?\)")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.]{2,39}")
_CUES = listed('called termed as term " “')
_MOST_WORDS = 3


def terms_in(stream: Stream) -> Iterator[tuple[int, int, Span]]:
    """Each term with its first word and the one after its last. Words inside names are already tagged apart."""
    line, words = stream.line, stream.words
    sentence = line.sentence
    marked = {(mark.start, mark.end): mark.kind for mark in sentence.marks} if sentence.marks else {}
    for phrase in _PHRASE.finditer(stream.tags):
        first, end = phrase.span()
        if end - first == 1 and not marked and words[first - 1] not in _CUES and first > 1:
            continue
        while first < end - 1 and (end - first > _MOST_WORDS or words[first] in v.VAGUE_ADJECTIVES):
            first += 1
        # A plural inside a phrase is mostly a verb: `the service stores orders`.
        first = next((i + 1 for i in range(end - 2, first - 1, -1) if _is_verb_like(words[i])), first)
        head = singular(words[end - 1])
        if head in v.VAGUE_NOUNS or len(head) < 3:
            continue
        left, right = line.starts[first], line.ends[end - 1]
        mark = marked.get(line.offsets(first, end))
        is_defined = first < 2 and stream.tags[:first] != "H" and words[0] not in ("the", "this", "that", "each")
        is_certain = bool(
            (is_defined and _DEFINES.match(sentence.text, right))
            or (mark == "strong" and not sentence.text.startswith(":", right) and sentence.text[right - 1] != ":")
            or (first > 1 and words[first - 1] in _CUES and _INTRODUCES.search(sentence.text, max(0, left - 20), left))
        )
        if stream.tags[end : end + 1] == "(" and (short := _ABBREVIATED.match(sentence.text, right)):
            start = end - len(short[1])
            if start >= 0 and "".join(word[0] for word in words[start:end]) == short[1].lower():
                first, is_certain = start, True
        is_code = mark == "code" and _IDENTIFIER.fullmatch(line.text(first, end)) and not is_common(head)
        if is_code:
            yield first, end, Span(*line.offsets(first, end), CONCEPT, line.text(first, end), True)
        elif is_certain or (end - first > 1 and not _is_job(stream, end)):
            name = " ".join([*words[first : end - 1], head])
            yield first, end, Span(*line.offsets(first, end), CONCEPT, name, not is_certain)


def _is_job(stream: Stream, end: int) -> bool:
    is_title = stream.tags[end : end + 1] == "N" or " ".join(stream.words[end - 2 : end]) in ROLES
    return is_title and v.NOUNS.get(stream.words[end - 1]) == PERSON


def _is_verb_like(word: str) -> bool:
    return word[-1] == "s" and singular(word) != word and word not in ("sales", "operations")
