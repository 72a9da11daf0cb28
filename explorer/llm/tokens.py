"""How much of a model's window a text takes, with no tokenizer at hand."""

import json
import math
import re

from explorer.lang import LANGUAGES
from explorer.llm.protocol import Request

_COSTS = (
    (re.compile(" "), 0.1),
    *((re.compile(f"[{language.script.letters}]"), language.script.llm_tokens) for language in LANGUAGES),
)
PER_MESSAGE = 8


def count_tokens(text: str) -> int:
    """An estimate meant to err high. Any character not listed above counts as a whole token."""
    return math.ceil(len(text) + sum((cost - 1) * len(pattern.findall(text)) for pattern, cost in _COSTS))


def request_tokens(request: Request) -> int:
    tools = count_tokens(json.dumps(list(request.tools))) if request.tools else 0
    parts = ((message.content, *message.calls, *(message.echo or {}).values()) for message in request.messages)
    return tools + sum(PER_MESSAGE + count_tokens("".join(map(str, part))) for part in parts)


def clip(text: str, tokens: int) -> str:
    """The start of the text, as much as fits, ending between words where there are any."""
    while text and (size := count_tokens(text)) > tokens:
        text = text[: max(0, min(len(text) - 1, len(text) * tokens // size))]
        if (space := text.rfind(" ")) > len(text) * 0.8:
            text = text[:space]
    return text
