"""Finds a model's folder, downloading it once."""

import logging
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from explorer.errors import ModelError, first_line
from explorer.progress import Progress, Report

_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_WEIGHTS = ("*.safetensors", "*pytorch_model*.bin")
_REPORT_SECONDS = 0.3


def model_folder(name: str, report: Report) -> Path:
    """`name` is a folder or a Hugging Face name. The network is used only if the cache lacks the model."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if folder.is_absolute() or name.startswith((".", "~")) or "\\" in name or name.count("/") > 1:
        raise ModelError("There is no model in {path}: the folder does not exist.", path=name)
    repository = name if "/" in name else f"sentence-transformers/{name}"
    return cached_model(repository) or _download(repository, report)


def cached_model(repository: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json")
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    # The weights are fetched last, so a download that was cut short does not pass for a model.
    folder = Path(config).parent
    return folder if _has_weights(folder) else None


def make_copyable(folder: Path) -> None:
    """The cache's folder holds symbolic links, which lead nowhere in a copy. Hard links take no more room."""
    for link in [file for file in folder.rglob("*") if file.is_symlink()]:
        with suppress(OSError):  # A cache that is read-only, or on a drive with no hard links.
            (hard := link.with_name(f"{link.name}.hard")).hardlink_to(link.resolve())
            hard.replace(link)


def _has_weights(folder: Path) -> bool:
    return any(next(folder.rglob(pattern), None) for pattern in _WEIGHTS)


def _download(repository: str, report: Report) -> Path:
    """Fetches on another thread, so that `report` is called on this one and can cancel a stalled connection."""
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.errors import RepositoryNotFoundError
    from tqdm import tqdm

    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    byte_counts: list[Any] = []
    outcome: list[Path | Exception] = []
    abandoned = threading.Event()

    class Counter(tqdm):  # type: ignore[misc, type-arg, unused-ignore]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": True})
            if options.get("unit") == "B":
                byte_counts.append(self)

        def update(self, n: float | None = 1) -> None:
            if abandoned.is_set():
                raise InterruptedError
            self.n += n or 0

    def fetch(patterns: list[str]) -> Path:
        options: dict[str, Any] = {"allow_patterns": patterns, "ignore_patterns": _OTHER_RUNTIMES}
        try:
            return Path(snapshot_download(repository, tqdm_class=Counter, token=False, **options))
        except RepositoryNotFoundError:
            # Only a private or gated model is worth telling the hub who asks for it.
            return Path(snapshot_download(repository, tqdm_class=Counter, **options))

    def fetch_all() -> None:
        try:
            folder = fetch(_SMALL_FILES)
            for pattern in _WEIGHTS:
                if not _has_weights(folder) and not abandoned.is_set():
                    byte_counts.clear()
                    folder = fetch([pattern])
            outcome.append(folder)
        except Exception as error:  # The hub's client passes on the errors of its HTTP library.
            outcome.append(error)

    thread = threading.Thread(target=fetch_all, name="model download", daemon=True)
    thread.start()
    try:
        running = True
        while running:
            thread.join(_REPORT_SECONDS)
            running = thread.is_alive()
            done, total = max(((int(bar.n), int(bar.total or 0)) for bar in list(byte_counts)), default=(0, 0))
            report(Progress("model", done, total and max(done, total), f"Downloading {repository}"))
    finally:
        abandoned.set()
    if isinstance(result := outcome[0], Exception):
        raise ModelError(
            "The model {name} could not be downloaded ({cause}). "
            "Check the name and the connection, or name a folder that holds the model.",
            name=repository,
            cause=first_line(result),
        ) from result
    return result
