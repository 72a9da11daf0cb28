"""What kind of question it is: a broad one, a vague one, or one about nothing in the folder."""

import re

from explorer.lang import ANY
from explorer.lang.tokens import tokens
from explorer.model.search import SearchResult
from explorer.text import fold

_FEW_WORDS = 2
_OPEN_ENDED, _HOW_TO = re.compile(ANY.questions.open_ended), re.compile(ANY.questions.how_to)
_BROAD = re.compile(ANY.questions.broad)
_FUNCTION_PATTERN, _WHOLE_PATTERN = re.compile(ANY.questions.function_pattern), re.compile(ANY.questions.whole_pattern)
_FUNCTION_TOKENS = frozenset(tokens(" ".join(ANY.questions.function_words)))
_WHOLE_TOKENS = frozenset(tokens(" ".join(ANY.questions.whole_words)))


def content_tokens(question: str) -> list[str]:
    """The distinct tokens that say what the question is about."""
    own = tokens(_FUNCTION_PATTERN.sub(" ", question))
    return [token for token in dict.fromkeys(own) if token not in _FUNCTION_TOKENS]


def is_function_word(token: str) -> bool:
    return token in _FUNCTION_TOKENS


def is_broad(question: str) -> bool:
    """Whether it asks for themes or a summary, and of nothing in particular."""
    rest, cues = _BROAD.subn(" ", fold(question))
    return cues > 0 and _WHOLE_TOKENS.issuperset(content_tokens(_WHOLE_PATTERN.sub(" ", rest)))


def is_vague(found: SearchResult) -> bool:
    """Whether it may be about the folder although no passage has its words, as "What are the red flags?" is."""
    question, folded = found.question, fold(found.question)
    names_something = any(word[0].isupper() and len(word) > 1 for word in question.split()[1:])
    is_short = len(content_tokens(question)) <= _FEW_WORDS and not (names_something or _HOW_TO.search(folded))
    return bool((is_short and found.hits) or _OPEN_ENDED.search(folded))
