"""The settings that shape an index. They are apart from `settings` so that the window can start without pydantic."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from explorer.errors import InputError
from explorer.profile import Profile
from explorer.settings import LARGEST_CHUNK, SMALLEST_CHUNK


def is_at(path: str, place: str) -> bool:
    """Whether a document path is that place or lies below it."""
    return not place or f"{path}/".startswith(f"{place}/")


class IndexSettings(BaseModel):
    """Kept in the workspace. A change has the files that it bears on read again. Sizes are in estimated tokens.

    `profiles` go by the document path of a source, or of a folder or file in one, and `profile` serves all others.
    `test_columns` has the user's choices, by document and then by the key of a table.
    """

    model_config = ConfigDict(frozen=True)

    profile: Profile = Profile()
    chunk_size: int = 440
    chunk_overlap: int = 40
    thorough: bool = False
    profiles: dict[str, Profile] = {}
    test_columns: dict[str, dict[str, int]] = {}
    learned_facts: bool = True
    """It bears on no file's reading: the fact model works on what is stored."""

    def profile_of(self, path: str) -> Profile:
        above = (str(each) for each in (path, *PurePosixPath(path).parents)) if self.profiles else ()
        return next((self.profiles[each] for each in above if each in self.profiles), self.profile)

    def for_file(self, path: str) -> "IndexSettings":
        """Only what bears on that file and its members."""
        columns = {own: chosen for own, chosen in self.test_columns.items() if is_at(own, path)}
        return self.model_copy(update={"profile": self.profile_of(path), "profiles": {}, "test_columns": columns})

    @property
    def all_profiles(self) -> Profile:
        """`profile` with the types and questions of the others, for what concerns the whole workspace."""
        each = [self.profile, *self.profiles.values()]
        joined = {
            "example_questions": tuple(dict.fromkeys(question for p in each for question in p.example_questions)),
            "entity_types": tuple(dict.fromkeys(kind for p in each for kind in p.entity_types)),
            "entities": {kind: rule for p in reversed(each) for kind, rule in p.entities.items()},
            "relations": {kind: rule for p in reversed(each) for kind, rule in p.relations.items()},
        }
        return self.profile.model_copy(update=joined)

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
