"""Where the application keeps its own files, and the settings that shape an index."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, model_validator

from explorer.errors import InputError
from explorer.profile import Profile

APP_NAME = "graphrag-explorer"
DEFAULT_EMBEDDING_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
SMALLEST_CHUNK, LARGEST_CHUNK = 32, 8000


def app_folder(kind: Literal["config", "data", "cache", "log"]) -> Path:
    """The platform's usual folder, or one below GRAPHRAG_EXPLORER_HOME when that is set. It is created."""
    if home := os.environ.get("GRAPHRAG_EXPLORER_HOME"):
        folder = Path(home) / kind
    else:
        folder = getattr(platformdirs.PlatformDirs(APP_NAME, appauthor=False), f"user_{kind}_path")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def samples_folder() -> Path:
    """The samples are inside an installed package, and beside the package in a checkout."""
    package = Path(__file__).parent
    return package / "samples" if (package / "samples").is_dir() else package.parent / "samples"


class IndexSettings(BaseModel):
    """Kept in the workspace. A change has every file read again. Sizes are in estimated tokens."""

    model_config = ConfigDict(frozen=True)

    profile: Profile = Profile()
    chunk_size: int = 440
    chunk_overlap: int = 40
    thorough: bool = False

    def changed(self, changes: Mapping[str, Any]) -> "IndexSettings":
        """A smaller size brings the overlap down with it, unless that is given too."""
        overlap = min(self.chunk_overlap, changes.get("chunk_size", self.chunk_size) // 2)
        return IndexSettings(**{**dict(self), "chunk_overlap": overlap, **changes})

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if not SMALLEST_CHUNK <= self.chunk_size <= LARGEST_CHUNK:
            raise InputError(f"The chunk size must be from {SMALLEST_CHUNK} to {LARGEST_CHUNK} tokens.")
        if not 0 <= self.chunk_overlap <= self.chunk_size // 2:
            raise InputError("The chunk overlap must be from 0 to half of the chunk size.")
        return self
