"""What the user has chosen to let out, and to keep back."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from explorer.errors import InputError
from explorer.model.evidence import Passage
from explorer.model.search import Filter
from explorer.text import fold


@dataclass(frozen=True, slots=True)
class Clearance:
    """By default all that the documents show may leave, but neither what they hide nor the user's own notes.

    `excluded` are globs of documents, and `hidden` the ids of nodes.
    """

    within: Filter | None = None
    excluded: Collection[str] = ()
    hidden: Collection[str] = ()
    unticked: Collection[Passage] = ()
    hidden_text: bool = False
    notes: bool = False


def excluded_paths(globs: Iterable[str], paths: Collection[str]) -> set[str]:
    """A slip here would let a file out, so a glob matches at any depth and in any letter case, and must match."""
    excluded: set[str] = set()
    for glob in globs:
        pattern = re.compile(Filter(paths=("**/" + fold(glob).replace("\\", "/").removeprefix("./"),)).path_pattern)
        if not (matching := {path for path in paths if pattern.fullmatch(fold(path))}):
            raise InputError("No document matches {glob}, which was to be excluded. Nothing was written.", glob=glob)
        excluded |= matching
    return excluded
