"""An LLM's summaries of themes. A summary holds as long as the key passages from which it was written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from explorer.llm.protocol import Request
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.tokens import clip, count_tokens
from explorer.model.evidence import Passage
from explorer.model.graph import Theme
from explorer.profile import Profile
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

_KIND = "theme_summary"
_FRAME_TOKENS = 24


def summary_request(theme: Theme, passages: Sequence[Passage], profile: Profile, budget: int) -> Request:
    task = (
        "Say in two or three sentences what ties these passages together. Write in their language, in plain text, "
        f"and add nothing that they do not say. The documents: {profile.domain}\n{DATA_RULE}"
    )
    label = quoted("graph", f"Theme: {theme.label}")
    each = (budget - count_tokens(task + label) - _FRAME_TOKENS) // len(passages) - _FRAME_TOKENS
    sources = [quoted("source", clip(passage.embedded_text, each)) for passage in passages]
    return Request.of(task, "\n".join([label, *sources]))


def has_summary(store: Store, theme: Theme, model: str, request: Request) -> bool:
    stored = store.records.get(_KIND, _key(theme))
    return bool(stored and stored["version"] == _version(model, request))


def put_summary(
    store: Store, theme: Theme, passages: Sequence[Passage], model: str, request: Request, text: str
) -> None:
    basis = {passage.id: passage.digest for passage in passages}
    value = {"text": text, "version": _version(model, request), "basis": basis}
    store.records.put([Record(_KIND, _key(theme), value, passages[0].digest)])


def with_summaries(store: Store, themes: Sequence[Theme]) -> list[Theme]:
    stored = store.records.get_many(_KIND, [_key(theme) for theme in themes])
    texts = {key: value["text"] for key, value in stored.items() if _stands(store, value["basis"])}
    return [replace(theme, summary=texts.get(_key(theme), "")) for theme in themes]


def drop_summaries(store: Store, *, everything: bool = False) -> None:
    """Delete those that tell of removed text. A record goes by itself with only one of its passages."""
    gone = [r.key for r in store.records.find(_KIND) if everything or not _stands(store, r.value["basis"])]
    if gone:
        store.records.delete(_KIND, gone)


def _stands(store: Store, basis: Mapping[str, str]) -> bool:
    return {key: passage.digest for key, passage in store.evidence.passages(basis).items()} == basis


def _key(theme: Theme) -> str:
    return stable_id(*sorted(theme.passages), theme.id)


def _version(model: str, request: Request) -> str:
    return stable_id(model, *(message.content for message in request.messages))
