"""The sentences that answer a question, out of the passages that were found for it."""

import re
from collections.abc import Collection

from explorer.lang.sentences import sentences
from explorer.lang.tokens import tokens
from explorer.model.evidence import Passage
from explorer.model.graph import Quote
from explorer.model.search import SearchResult
from explorer.text import is_han

_HITS_READ = 4
_WHOLE_SENTENCE = 5


def answering_sentences(found: SearchResult) -> list[Quote]:
    """One from each of the best hits. A name in one sentence helps to choose the next, as the links of a chain do."""
    chosen: list[Quote] = []
    for hit in found.hits[:_HITS_READ] if found.relevant else ():
        read = {token for quote in chosen for token in tokens(quote.text)}
        links = [node.name for node in found.graph.nodes if read.issuperset(tokens(node.name))]
        chosen.append(answering_sentence(hit.passage, found.question, [*hit.why, *links]))
    return list({quote.text: quote for quote in reversed(chosen)}.values())[::-1]


def answering_sentence(passage: Passage, question: str, why: Collection[str]) -> Quote:
    """The one that shares the most with the question and with what led to the passage. A name counts as one word."""
    weights = dict.fromkeys(telling_words(question), 1.0)
    for reason in map(tokens, why):
        weights |= {token: (1 if token in weights else 0.9) / len(reason) for token in reason}
    text = passage.text
    lines = (line.span() for line in re.finditer(r"[^\n]+", text))
    spans = [span for line in lines for span in sentences(text, *line)] or [(0, len(text))]

    def worth(span: tuple[int, int]) -> float:
        words = tokens(text[span[0] : span[1]])
        shared = sum(weight for token, weight in weights.items() if token in words)
        return shared if len(words) >= _WHOLE_SENTENCE else shared - 1.5

    start, end = max(spans, key=worth)
    offset = passage.start
    return Quote(passage.document, passage.page, offset + start, offset + end, text[start:end], passage.id)


def telling_words(question: str) -> list[str]:
    return [token for token in tokens(question) if len(token) > 3 or is_han(token)]
