"""Turns texts into vectors."""

import logging
import platform
import shutil
import threading
import time
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from explorer.errors import MissingExtraError, ModelError, first_line
from explorer.llm.fast_encoder import FastEncoder
from explorer.llm.model_files import model_folder
from explorer.messages import Message
from explorer.progress import Progress, Report, silent
from explorer.text import well_formed

# Starting torch takes as long as the processor needs for about this much text.
_CHARACTERS_WORTH_A_GPU = 500_000
_RETRY_SECONDS = 60


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if this is the same."""

    @property
    def is_remote(self) -> bool:
        """Whether the texts leave this machine."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of unit length for each text. Raises `ModelError`."""


def require_torch(feature: str) -> None:
    if not find_spec("sentence_transformers"):
        raise MissingExtraError.of(feature, "torch")


class _TorchEncoder:
    """Any sentence-transformers model, on the best device that torch finds."""

    def __init__(self, folder: Path) -> None:
        require_torch(Message("Support for this kind of model"))
        with warnings.catch_warnings(action="ignore"):
            import torch
            import transformers
            from sentence_transformers import SentenceTransformer

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
            # Half precision, which some models ask for, is many times slower on most processors.
            self._model = SentenceTransformer(str(folder), local_files_only=True).to(torch.float32)
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            vectors = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)


def _has_gpu() -> bool:
    if not find_spec("sentence_transformers"):
        return False
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi") or platform.machine() == "arm64"):
        return False
    import torch

    return bool(torch.cuda.is_available() or torch.backends.mps.is_available())


class LocalEmbedder:
    """A sentence-transformers model, by Hugging Face name or folder. Any thread may use it.

    Questions and small folders run on the processor, which starts at once. A long job moves to a GPU if there is one.
    """

    is_remote = False

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._folder = Path()
        self._encoder: FastEncoder | _TorchEncoder | None = None
        self._characters_embedded = 0
        self._load_failure, self._retry_at = "", 0.0

    def load(self, report: Report = silent) -> None:
        """Download the model if need be, and make it ready. Raises `ModelError`."""
        with self._lock:
            if self._encoder is not None:
                return
            self._folder = model_folder(self.name, report)
            report(Progress("model", detail=f"Loading {self.name}"))
            try:
                self._encoder = FastEncoder.of(self._folder) or _TorchEncoder(self._folder)
            except Exception as error:  # A damaged or foreign model fails in any of several libraries.
                raise ModelError(
                    "The embedding model {name} could not be loaded: {cause}", name=self.name, cause=first_line(error)
                ) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, 0), np.float32)
        self._load_for_use()
        texts = [well_formed(text) for text in texts]
        self._use_gpu_if_worthwhile(texts)
        assert self._encoder is not None
        try:
            return self._encoder.encode(texts)
        except Exception as error:
            raise ModelError(
                "The embedding model {name} failed: {cause}", name=self.name, cause=first_line(error)
            ) from error

    def _load_for_use(self) -> None:
        """Without a network each try is slow, so a failure stands for a while. `load` always tries."""
        if self._encoder is None and time.monotonic() < self._retry_at:
            raise ModelError(self._load_failure)
        try:
            self.load()
        except ModelError as error:
            self._load_failure, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
            raise

    def _use_gpu_if_worthwhile(self, texts: Sequence[str]) -> None:
        with self._lock:
            before = self._characters_embedded
            self._characters_embedded += sum(map(len, texts)) if len(texts) > 1 else 0
            if before < _CHARACTERS_WORTH_A_GPU <= self._characters_embedded and isinstance(self._encoder, FastEncoder):
                try:
                    if _has_gpu():
                        encoder = _TorchEncoder(self._folder)
                        encoder.encode(texts[:1])
                        self._encoder = encoder
                except Exception:  # A driver that does not suit this build of torch, or a GPU with no memory left.
                    logging.getLogger(__name__).info("The GPU cannot be used; staying on the processor.", exc_info=True)
