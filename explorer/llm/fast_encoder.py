"""Runs a BERT-like sentence-transformers model on the CPU with 8-bit weights, and without importing torch.

Each text goes through alone on one core. So nothing is padded, and a vector never depends on its neighbours.
"""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from explorer.lang import ANY
from explorer.llm.onnx_graph import OnnxGraph

Array = NDArray[np.float32]

_FAITHFUL_COSINE = 0.99
_PROBE = " ".join(ANY.grammar.sample)


class Unsupported(Exception):
    """The model needs sentence-transformers itself."""


class Weights:
    """A safetensors file mapped into memory. Most of it is the vocabulary, of which a text needs a few rows."""

    def __init__(self, path: Path) -> None:
        content = np.asarray(np.memmap(path, mode="r"))
        header_end = 8 + int.from_bytes(content[:8].tobytes(), "little")
        self._data = content[header_end:]
        self._header = json.loads(content[8:header_end].tobytes())

    def get(self, name: str, rows: Sequence[int] | slice = slice(None)) -> Array:
        entry = self._header[name]
        stored = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]]
        values = self._data[slice(*entry["data_offsets"])].view(stored).reshape(entry["shape"])[rows]
        if entry["dtype"] == "BF16":
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return np.asarray(values, dtype=np.float32)


def session_of(graph: OnnxGraph, output: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        graph.model(output), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def largest_safe_weight() -> int:
    """Processors without VNNI add pairs of products in 16 bits, which full 8-bit weights can overflow."""
    graph, size = OnnxGraph(), 64
    weights = np.full((size, size), 127, np.int8)
    product = graph.apply("com.microsoft.DynamicQuantizeMatMul", graph.INPUT, weights, np.ones(size, np.float32))
    result = session_of(graph, product).run(None, {graph.INPUT: np.ones((size, size), np.float32)})[0]
    return 127 if np.allclose(result, 127 * size, rtol=0.01) else 63


class Network:
    """The layers above the embedding tables. With `largest_weight` 0 they stay in float32."""

    def __init__(
        self, weight: Callable[[str], Array], config: dict[str, Any], first_token_only: bool, largest_weight: int
    ) -> None:
        self._weight, self._largest_weight = weight, largest_weight
        self._epsilon = float(config["layer_norm_eps"])
        graph = self._graph = OnnxGraph()
        norm = "embeddings.LayerNorm"
        state = self._normalised(graph.INPUT, norm)
        layers = config["num_hidden_layers"]
        for index in range(layers):
            layer = f"encoder.layer.{index}"
            keys = self._linear(state, f"{layer}.attention.self.key", norm)
            values = self._linear(state, f"{layer}.attention.self.value", norm)
            if first_token_only and index == layers - 1:
                state = graph.apply("Slice", state, *np.array([[0], [1], [1]], np.int64))
            queries = self._linear(state, f"{layer}.attention.self.query", norm)
            heads = config["num_attention_heads"]
            attended = graph.apply("com.microsoft.MultiHeadAttention", queries, keys, values, num_heads=heads)
            state = self._output(attended, state, f"{layer}.attention.output")
            wide = self._linear(state, f"{layer}.intermediate.dense", f"{layer}.attention.output.LayerNorm")
            state = self._output(graph.apply("com.microsoft.Gelu", wide), state, f"{layer}.output")
            norm = f"{layer}.output.LayerNorm"
        self._output_name = state

    def session(self) -> Any:
        return session_of(self._graph, self._output_name)

    def _parameters(self, name: str) -> tuple[Array, Array]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _output(self, value: str, residual: str, name: str) -> str:
        # SkipLayerNormalization does both steps, but takes several times as long on a processor.
        return self._normalised(
            self._graph.apply("Add", self._linear(value, f"{name}.dense"), residual), f"{name}.LayerNorm"
        )

    def _normalised(self, value: str, name: str) -> str:
        return self._graph.apply("LayerNormalization", value, *self._parameters(name), epsilon=self._epsilon)

    def _linear(self, value: str, name: str, after_norm: str = "") -> str:
        graph = self._graph
        matrix, bias = self._parameters(name)
        if not self._largest_weight:
            return graph.apply("Add", graph.apply("MatMul", value, matrix.T), bias)
        if after_norm:
            # A few channels of a layer norm dwarf the rest and would take up the 8 bits. Their size is known from
            # the norm's own parameters, so it is moved into the weights.
            gain, shift = self._parameters(after_norm)
            size = (3 * np.abs(gain) + np.abs(shift) + 1e-6) / np.sqrt(np.abs(matrix).max(axis=0) + 1e-6)
            matrix, value = matrix * size, graph.apply("Mul", value, 1 / size)
        scales = np.abs(matrix).max(axis=1) / self._largest_weight + np.float32(1e-12)
        rounded = np.round(matrix.T / scales).astype(np.int8)
        return graph.apply("com.microsoft.DynamicQuantizeMatMul", value, rounded, scales, "", bias)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _pooling(folder: Path) -> str:
    modules = read_json(folder / "modules.json")
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"]) or modules[0]["path"]:
        raise Unsupported
    config = read_json(folder / modules[1]["path"] / "config.json")
    modes = [value if key == "pooling_mode" else key for key, value in config.items() if "_mode" in key and value]
    if modes in (["pooling_mode_cls_token"], ["cls"]):
        return "first"
    if modes in (["pooling_mode_mean_tokens"], ["mean"]):
        return "mean"
    raise Unsupported


def positions_of(weights: Weights, config: dict[str, Any]) -> Array:
    """What is added to the token at each position."""
    table = weights.get("embeddings.position_embeddings.weight")[_first_position(config) :]
    positions: Array = table + weights.get("embeddings.token_type_embeddings.weight")[0]
    return positions


def _first_position(config: dict[str, Any]) -> int:
    return int(config["pad_token_id"]) + 1 if config["model_type"] == "xlm-roberta" else 0


@lru_cache(maxsize=1)
def tokenizer_of(folder: Path) -> Any:
    """It takes longer to load than the weights do, and the fact model uses the embedder's."""
    from tokenizers import Tokenizer

    config, settings = read_json(folder / "config.json"), read_json(folder / "sentence_bert_config.json")
    tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokenizer.no_padding()
    window = settings.get("max_seq_length") or read_json(folder / "tokenizer_config.json")["model_max_length"]
    tokenizer.enable_truncation(min(window, config["max_position_embeddings"] - _first_position(config)))
    return tokenizer


class FastEncoder:
    def __init__(self, folder: Path) -> None:
        config, settings = read_json(folder / "config.json"), read_json(folder / "sentence_bert_config.json")
        library = folder / "config_sentence_transformers.json"
        if (
            config["model_type"] not in ("bert", "xlm-roberta")
            or config["hidden_act"] != "gelu"
            or config.get("position_embedding_type", "absolute") != "absolute"
            or settings.get("do_lower_case")
            or (library.exists() and read_json(library).get("default_prompt_name"))
        ):
            raise Unsupported
        self._session: Any = None
        self._first_token_only = _pooling(folder) == "first"
        weights = self._weights = Weights(folder / "model.safetensors")
        self._positions, self._tokenizer = positions_of(weights, config), tokenizer_of(folder)

        def probed(largest_weight: int) -> Array:
            self._session = None  # The next one can then have its memory.
            self._session = Network(weights.get, config, self._first_token_only, largest_weight).session()
            return self._encode_one(_PROBE)

        if not probed(0) @ probed(largest_safe_weight()) >= _FAITHFUL_COSINE:
            probed(0)

    @classmethod
    def of(cls, folder: Path) -> Self | None:
        """None for a model of another kind, or one that lacks a file, a setting or a weight that this needs."""
        try:
            return cls(folder)
        except (Unsupported, FileNotFoundError, KeyError):
            return None

    def encode(self, texts: Sequence[str]) -> Array:
        if len(texts) == 1:
            return self._encode_one(texts[0])[None]
        longest_first = sorted(set(texts), key=len, reverse=True)
        with ThreadPoolExecutor(cores(), thread_name_prefix="embed") as pool:
            vectors = dict(zip(longest_first, pool.map(self._encode_one, longest_first), strict=True))
        return np.stack([vectors[text] for text in texts])

    def _encode_one(self, text: str) -> Array:
        # The batch call lets other threads run meanwhile; the single one does not.
        ids = self._tokenizer.encode_batch_fast([text.strip()])[0].ids
        inputs = self._weights.get("embeddings.word_embeddings.weight", ids) + self._positions[: len(ids)]
        states = self._session.run(None, {OnnxGraph.INPUT: inputs[None]})[0][0]
        vector: Array = states.mean(axis=0)
        return vector / np.linalg.norm(vector)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
