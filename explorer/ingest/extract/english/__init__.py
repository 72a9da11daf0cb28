"""Names, terms and facts in English text, by rules."""

import re
from collections.abc import Sequence

from explorer.ingest.extract.found import Found, Sentence, Span

_NAME = re.compile(r"\b(?!(?:The|A|An|In|On|At|He|She|It|They|We|This|His|Her|Dr|Mr)\b)[A-Z]\w+(?: (?:of )?[A-Z]\w+)*")
_ORGANIZATION = re.compile(r"\b(?:Ltd|Inc|Group|Holdings|Bank|Agency|University|Company)\b")


def find(sentences: Sequence[Sentence], tagged: Sequence[Span] = ()) -> Found:
    found = Found(list(tagged))
    for sentence in () if tagged else sentences:
        for match in _NAME.finditer(sentence.text):
            name = match.group()
            kind = "organization" if _ORGANIZATION.search(name) else "person" if " " in name else "concept"
            start = sentence.start + match.start()
            found.spans.append(Span(start, start + len(name), kind, name, not match.start() and " " not in name))
    return found
