"""What a workspace is called."""

import re
from pathlib import Path

from explorer.ui.shell.samples import sample_at, sample_title


def is_address(location: str) -> bool:
    return "://" in location


def location_name(location: str) -> str:
    if sample := sample_at(location):
        return sample_title(sample)
    return re.sub(r"//.*@", "//", location) if is_address(location) else Path(location).name.removesuffix(".graph")
