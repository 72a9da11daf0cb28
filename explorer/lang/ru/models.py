"""natasha's three networks, fed with our own tokens in batches of like length."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from explorer.lang.ru.convolution import Encoder

BATCH_TOKENS = 1200


@cache
def embedding() -> Any:
    from natasha import NewsEmbedding

    return NewsEmbedding()


@cache
def _network(name: str) -> Any:
    import natasha

    network = getattr(natasha, name)(embedding()).infer
    network.model.encoder = Encoder(network.model)
    network.model.emb = lambda words, shapes: (words, shapes)
    return network


@lru_cache(maxsize=100_000)
def _shape(word: str) -> str:
    from slovnet.shape import word_shape

    return str(word_shape(word))


def _run(name: str, sentences: Sequence[Sequence[str]]) -> list[Any]:
    from slovnet.exec.encoders import WordShapeInput

    network = _network(name)
    words, shapes = network.encoder.words_vocab, network.encoder.shapes_vocab
    results: list[Any] = [None] * len(sentences)
    for batch in _batches(sentences):
        size = (len(batch), len(sentences[batch[-1]]))
        word_ids, shape_ids = np.full(size, words.pad_id), np.full(size, shapes.pad_id)
        for row, index in enumerate(batch):
            sentence = sentences[index]
            word_ids[row, : len(sentence)] = [words.encode(word.lower()) for word in sentence]
            shape_ids[row, : len(sentence)] = [shapes.encode(_shape(word)) for word in sentence]
        predictions = network.process([WordShapeInput(word_ids, shape_ids, word_ids == words.pad_id)])
        for index, result in zip(batch, network.decoder(predictions), strict=True):
            results[index] = result
    return results


def _batches(sentences: Sequence[Sequence[str]]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index])):
        length = len(sentences[index])
        if batch and (length * len(batch) > BATCH_TOKENS or length > 1.5 * len(sentences[batch[0]]) + 4):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def grammar_tags(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """A tag such as `NOUN|Case=Gen|Number=Sing` for each word. No sentence may be empty."""
    return _run("NewsMorphTagger", sentences)


def name_tags(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """`O`, or `B-` or `I-` and one of `PER`, `ORG` and `LOC`, for each word."""
    return _run("NewsNERTagger", sentences)


def dependencies(sentences: Sequence[Sequence[str]]) -> list[list[tuple[int, str]]]:
    """Each word's head (-1 for the root) and its relation to it. The heads need not form a tree."""
    return [
        [(int(head) - 1, relation) for head, relation in zip(heads, relations, strict=True)]
        for _, heads, relations in (_run("NewsSyntaxParser", sentences) if sentences else ())
    ]
