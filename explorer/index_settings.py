"""The settings that shape an index. They are apart from `settings` so that the window can start without pydantic."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from explorer.errors import InputError
from explorer.profile import Profile
from explorer.settings import LARGEST_CHUNK, SMALLEST_CHUNK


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
            raise InputError(
                "The chunk size must be from {least} to {most} tokens.", least=SMALLEST_CHUNK, most=LARGEST_CHUNK
            )
        if not 0 <= self.chunk_overlap <= self.chunk_size // 2:
            raise InputError("The chunk overlap must be from 0 to half of the chunk size.")
        return self
