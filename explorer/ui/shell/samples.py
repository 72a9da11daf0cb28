"""The sample workspaces: where they are kept, what they are called, and questions to try."""

import json
from typing import TYPE_CHECKING

from explorer.settings import app_folder, samples_folder
from explorer.ui.locale import language, tr

if TYPE_CHECKING:
    from explorer.workspace import Workspace

SAMPLE_PROFILES = {"due-diligence": "default", "checklists": "checklist"}


def sample_location(sample: str) -> str:
    return str(app_folder("data") / f"sample-{sample}.graph")


def sample_at(location: str | None) -> str | None:
    return next((sample for sample in SAMPLE_PROFILES if sample_location(sample) == location), None)


def sample_title(sample: str) -> str:
    return tr("Sample: due diligence") if sample == "due-diligence" else tr("Sample: QA checklists")


def example_questions(workspace: "Workspace") -> list[str]:
    if sample_at(workspace.location) == "due-diligence":
        return _sample_questions()
    return list(workspace.settings().all_profiles.example_questions)


def _sample_questions() -> list[str]:
    """Two in each script, those in the interface's language first."""
    from explorer.lang import language_of

    lines = (samples_folder() / "questions.jsonl").read_text("utf-8").splitlines()
    by_script: dict[str, list[str]] = {language(): []}
    for question in (json.loads(line)["question"] for line in lines if line.strip()):
        by_script.setdefault(language_of(question).code, []).append(question)
    return [question for questions in by_script.values() for question in questions[:2]]
