"""What a workspace is called, and where the samples are kept."""

import re
from pathlib import Path

from explorer.settings import app_folder
from explorer.ui.i18n import tr

SAMPLE_PROFILES = {"due-diligence": "default", "checklists": "checklist"}


def sample_location(sample: str) -> str:
    return str(app_folder("data") / f"sample-{sample}.graph")


def sample_at(location: str | None) -> str | None:
    return next((sample for sample in SAMPLE_PROFILES if sample_location(sample) == location), None)


def sample_title(sample: str) -> str:
    return tr("Sample: due diligence") if sample == "due-diligence" else tr("Sample: QA checklists")


def is_address(location: str) -> bool:
    return "://" in location


def location_name(location: str) -> str:
    if sample := sample_at(location):
        return sample_title(sample)
    return re.sub(r"//.*@", "//", location) if is_address(location) else Path(location).name.removesuffix(".graph")
