"""The question sets, and folders made from them.

A set is a folder with `corpus.jsonl` (id, title, text) and `questions.jsonl` (question, and the `gold` passage ids).
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """A line of the results table. `measure` is recall@K, or all@K for the share of questions with all their files."""

    name: str
    corpus: str
    measure: str = "recall@5"
    untitled: bool = False
    questions: str = ""

    @property
    def workspace_name(self) -> str:
        return self.corpus + "-untitled" * self.untitled


ROWS = {
    row.name: row
    for row in (
        Row("2wiki", "2wiki"),
        Row("2wiki-untitled", "2wiki", untitled=True),
        Row("2wiki-101", "2wiki", "all@8", questions="2wiki/questions-101.jsonl"),
        Row("hotpotqa", "hotpotqa"),
        Row("musique", "musique"),
        Row("rubq", "rubq"),
        Row("cmrc", "cmrc", "recall@1"),
        Row("xquad-ru-en", "xquad-en", questions="xquad-ru/questions.jsonl"),
    )
}


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def file_stem(passage_id: str) -> str:
    """A name that tells nothing about the passage."""
    return hashlib.sha1(passage_id.encode()).hexdigest()[:12]


def write_folder(passages: list[dict], folder: Path, *, untitled: bool = False) -> Path:
    """One file a passage. The title is a Markdown heading or, with `untitled`, runs into the text."""
    folder.mkdir(parents=True, exist_ok=True)
    for passage in passages:
        title, text, suffix = passage["title"], passage["text"], ".txt"
        if title:
            text, suffix = (f"{title}: {text}", ".txt") if untitled else (f"# {title}\n\n{text}", ".md")
        file = folder / (file_stem(passage["id"]) + suffix)
        if not file.exists():
            file.write_bytes(text.encode())
    return folder


def questions(data: Path, row: Row) -> list[tuple[str, set[str]]]:
    """Each question with the stems of the files that answer it."""
    lines = read_lines(data / (row.questions or f"{row.corpus}/questions.jsonl"))
    return [(" ".join(line["question"].split()), set(map(file_stem, line["gold"]))) for line in lines]


def build_workspace(data: Path, row: Row, work: Path) -> Path:
    """Ingests the row's corpus below `work`, or brings the workspace of an earlier run up to date."""
    from explorer import Workspace

    place = work / row.workspace_name
    folder = write_folder(read_lines(data / row.corpus / "corpus.jsonl"), place / "docs", untitled=row.untitled)
    with Workspace(place / "scored.graph") as workspace:
        if warnings := workspace.ingest(folder).warnings:
            raise SystemExit(" ".join(warnings))
    return place / "scored.graph"
