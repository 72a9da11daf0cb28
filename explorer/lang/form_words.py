"""The words of tables, lists, registry extracts and signature blocks. All are matched in any letter case."""

from collections.abc import Mapping
from typing import NamedTuple


class FormWords(NamedTuple):
    """Each value is the source of a regular expression."""

    labels: Mapping[str, str] = {}
    """Column headers and field labels, by the keys of `ingest/extract/forms`."""
    captions: Mapping[str, str] = {}
    """What a list is of, by the relation of its members to the company."""
    introduces: str = ""
    """Makes a sentence the caption of what follows."""
    other_section: str = ""
    """Opens a part of an extract that is about something else."""
    posts: Mapping[str, str] = {}
    """Whole titles, by their relation."""
    job: str = ""
    """A word that any other job title has."""
    before_a_job: str = ""
    deputy: str = ""
    not_yet: str = ""
    past: str = ""
    empty: str = ""
    """A cell that names nobody."""
    filler: str = ""
    """May stand around a name in a signature block."""
    percent: str = ""
    patronymic: str = ""
