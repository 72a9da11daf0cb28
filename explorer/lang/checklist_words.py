"""The words of checklists and test cases. Each language's `checklist.py` has them as `CHECKLIST`."""

from collections.abc import Mapping
from typing import NamedTuple


class ChecklistWords(NamedTuple):
    """Each value is the source of a regular expression, for folded text with single spaces in place of punctuation."""

    labels: Mapping[str, str] = {}
    """Column headers and the labels of a card, by the roles in `ingest/checklist/vocabulary.py`."""
    statuses: Mapping[str, str] = {}
    """By the statuses in `model/checklist.py`."""
    nothing: str = ""
    """A cell that was left at its default."""
    case: str = ""
    """Stands before the number of a test."""
    untitled: str = ""
    """A sheet's name that says nothing of its tests."""
    aside: str = ""
    """Heads a sheet or a list that holds no tests."""
    prose: str = ""
    """Heads a list that holds none, though a table there may."""
    bugs: str = ""
    """Heads bug reports, which have steps and results as tests do."""
    inner: str = ""
    """Opens the header of a level that lies inside its namesake."""
    first_action: str = ""
    """The verb with which steps begin."""
    action: str = ""
    """The verb of any other step."""
    total: str = ""
    """Opens a row that sums up those above it."""
    gherkin: Mapping[str, str] = {}
    """The keywords `feature`, `rule`, `background`, `scenario`, `examples`, `given`, `when` and `then`."""
