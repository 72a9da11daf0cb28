"""A transformer tagger for names: slower than the rules, and better on names that nothing explains."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from explorer.errors import ModelError, first_line
from explorer.lang import LANGUAGES
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Sentence, Span
from explorer.llm.embeddings import require_torch
from explorer.llm.model_files import model_folder
from explorer.messages import Message
from explorer.progress import Report, silent

_TYPES = {"PER": PERSON, "ORG": ORGANIZATION, "LOC": LOCATION}
_BATCH = 16
# The model reads 512 tokens, so a longer sentence is cut between words.
_PIECE = re.compile(r"\S.{0,499}(?!\S)|\S{1,500}", re.DOTALL)


def fetch_tagger(report: Report) -> None:
    """Called before the first file is read, so that the download shows its progress and a failure changes nothing."""
    require_torch(Message("The thorough tagger"))
    for language in LANGUAGES:
        if language.tagger:
            model_folder(language.tagger, report)


def retag(sentences: Sequence[Sentence], name: str) -> list[Span]:
    """People, organisations and places, in order. Raises ModelError if the model cannot be loaded."""
    pieces = [
        (sentence.start + piece.start(), piece.group())
        for sentence in sentences
        for piece in _PIECE.finditer(sentence.text)
        if not piece.group().islower()
    ]
    pieces.sort(key=lambda piece: len(piece[1]))  # Padding costs as much as text.
    batches = (pieces[first : first + _BATCH] for first in range(0, len(pieces), _BATCH))
    return sorted(span for batch in batches for span in _tag(batch, name))


@cache
def _load(name: str) -> tuple[Any, Any]:
    folder = str(model_folder(name, silent))
    try:
        from transformers import AutoModelForTokenClassification, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        model = AutoModelForTokenClassification.from_pretrained(folder, local_files_only=True)
        return AutoTokenizer.from_pretrained(folder, local_files_only=True), model.float().eval()
    except Exception as error:  # A damaged model fails in any of several libraries.
        raise ModelError(
            "The name tagger {name} cannot be loaded ({cause}). Ingest with --no-thorough.",
            name=name,
            cause=first_line(error),
        ) from error


def _tag(pieces: Sequence[tuple[int, str]], name: str) -> Iterator[Span]:
    tokenizer, model = _load(name)
    import torch

    batch = tokenizer([text for _, text in pieces], padding=True, truncation=True, max_length=512, return_tensors="pt")
    with torch.inference_mode():
        rows = model(batch["input_ids"], attention_mask=batch["attention_mask"]).logits.argmax(-1).tolist()
    for number, ((offset, text), row) in enumerate(zip(pieces, rows, strict=True)):
        labels: dict[int, str] = {}
        for word, label in zip(batch.word_ids(number), row, strict=True):
            if word is not None:
                labels.setdefault(word, model.config.id2label[label])
        runs: list[tuple[int, int, str]] = []
        previous = ""
        for word, label in labels.items():
            start, end = batch.word_to_chars(number, word)
            kind = _TYPES.get(label[2:], "")
            if kind and kind == previous and (label.startswith("I") or start == runs[-1][1]):
                runs[-1] = (runs[-1][0], end, kind)
            elif kind:
                runs.append((start, end, kind))
            previous = kind
        yield from (Span(offset + start, offset + end, kind, text[start:end]) for start, end, kind in runs)
