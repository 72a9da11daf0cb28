"""What every source of names and facts offers: rules, tables, mail headers, a learned model or an LLM."""

from typing import Protocol

from explorer.lang.found import Found
from explorer.model.facts import Origin


class Extractor(Protocol):
    """One is made for each document, with whatever it needs to read it."""

    origin: Origin

    def find(self, earlier: Found) -> Found:
        """Only what it adds. Its facts may use the spans of `earlier`, which are in order and do not overlap."""
        ...
