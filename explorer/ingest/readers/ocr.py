"""Text from pictures of pages, through the Tesseract program when it is installed."""

import io
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Builder, is_unspaced
from explorer.ingest.readers.page_layout import Page, Span
from explorer.lang import ANY
from explorer.messages import Message, sentences
from explorer.model.parsed import Parsed

_DPI = 300
LONGEST_SIDE = 3400
_PAGE_SECONDS = 180
_SURE, _LEGIBLE = 75, 50

_INSTALL = Message(
    "OCR needs Tesseract. Install it with Russian and Chinese data (apt install tesseract-ocr tesseract-ocr-rus "
    "tesseract-ocr-chi-sim; brew install tesseract-lang; on Windows, the UB Mannheim installer), then retry."
)


class _Word(NamedTuple):
    line: tuple[str, ...]
    left: int
    top: int
    width: int
    height: int
    confidence: float
    text: str


def find_tesseract() -> str | None:
    """Installers on Windows and macOS often leave it off a desktop program's PATH."""
    if found := shutil.which("tesseract"):
        return found
    on_windows = (("PROGRAMFILES", ""), ("PROGRAMFILES(X86)", ""), ("LOCALAPPDATA", "Programs"), ("LOCALAPPDATA", ""))
    folders = [Path(os.environ[root], below, "Tesseract-OCR") for root, below in on_windows if root in os.environ]
    folders += [Path("/opt/homebrew/bin"), Path("/usr/local/bin")]
    return shutil.which("tesseract", path=os.pathsep.join(map(str, folders)))


class Ocr:
    """Reads one document's scanned pages and keeps account of the pages that gave no text."""

    def __init__(self, alive: Callable[[], None]) -> None:
        self._alive = alive
        self._program: str | None = None
        self._installed: set[str] | None = None
        self._languages: list[str] = []
        self._missed: dict[str, list[int]] = defaultdict(list)
        self._needs_setup = False

    def miss(self, page: int, cause: str) -> None:
        self._missed[cause].append(page)

    def read(self, page: int, render: Callable[[], Any]) -> Page:
        """`render` gives the page as a Pillow image, and is called only if OCR can run."""
        try:
            if self._installed is None:
                self._set_up()
            if self._languages:
                return self._recognise(page, render())
            self._needs_setup = True
            self.miss(page, _INSTALL)
        except (OSError, subprocess.SubprocessError):
            self._needs_setup = True
            self.miss(page, Message("Tesseract failed or ran out of time. Check that it runs, then retry."))
        return Page([], 0)

    def finish(self, builder: Builder) -> Parsed:
        for cause, pages in self._missed.items():
            builder.problems.append(
                Message("No text was read from {pages}: {cause}", pages=_listed(pages), cause=cause)
            )
        parsed = builder.finish()
        return replace(parsed, state="needs_ocr") if self._needs_setup and not parsed.blocks else parsed

    def _set_up(self) -> None:
        self._program = find_tesseract()
        self._installed = set(self._run(["--list-langs"]).split()) if self._program else set()
        # All languages at once are slow and confuse each other. The set that last worked is tried first.
        sets = ["+".join(name for name in names if name in self._installed) for names in ANY.documents.ocr_sets]
        self._languages = list(dict.fromkeys(filter(None, sets)))

    def _attempt(self, image: Any, languages: str) -> list[_Word]:
        return _words(self._run(["stdin", "stdout", "--dpi", str(_DPI), "-l", languages, "tsv"], image))

    def _rotation(self, image: Any) -> int:
        """Degrees clockwise that would set the page upright."""
        try:
            found = re.search(r"Rotate: (\d+)", self._run(["stdin", "stdout", "--dpi", str(_DPI), "--psm", "0"], image))
        except subprocess.CalledProcessError:  # Too little text to tell, or no orientation data installed.
            return 0
        return int(found[1]) if found else 0

    def _recognise(self, page: int, image: Any) -> Page:
        best = self._attempt(image, self._languages[0])
        if not best:
            return Page([], 0)
        sideways = sum(word.height > word.width for word in best) * 2 > len(best)
        if (sideways or _confidence(best) < _SURE) and (degrees := self._rotation(image)):
            upright = image.rotate(-degrees, expand=True)
            words = self._attempt(upright, self._languages[0])
            if sideways or _confidence(words) > _confidence(best):
                image, best = upright, words
        for index, languages in enumerate(self._languages):
            words = self._attempt(image, languages) if index else best
            best = max(best, words, key=_confidence)
            if _confidence(words) >= _SURE and _leads_with_own_language(languages, words):
                self._languages.insert(0, self._languages.pop(index))
                best = words
                break
        if _confidence(best) >= _LEGIBLE:
            return Page(_spans(best), image.height)
        if len(best) > 20:
            self._needs_setup = True
            missing = " and ".join(sorted({"eng", "rus", "chi_sim"} - (self._installed or set())))
            remedy = (
                Message("Install Tesseract's {languages} data, then retry.", languages=missing)
                if missing
                else Message("Scan it again more sharply.")
            )
            self.miss(page, sentences(Message("OCR could not make it out."), remedy))
        return Page([], 0)

    def _run(self, arguments: list[str], image: Any = None) -> str:
        """Reports signs of life meanwhile: one page can take longer than a caller waits in silence."""
        picture = io.BytesIO()
        if image is not None:
            image.convert("L").save(picture, "PPM")
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(
                subprocess.run,
                [self._program or "tesseract", *arguments],
                input=picture.getvalue(),
                capture_output=True,
                check=True,
                timeout=_PAGE_SECONDS,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            while wait([running], timeout=2).not_done:
                self._alive()
        output: bytes = running.result().stdout
        return output.decode("utf-8", "replace")


def _words(table: str) -> list[_Word]:
    rows = (line.split("\t") for line in table.splitlines()[1:])
    return [
        _Word(tuple(row[2:5]), int(row[6]), int(row[7]), int(row[8]), int(row[9]), float(row[10]), row[11].strip())
        for row in rows
        if len(row) == 12 and row[11].strip(" |_")
    ]


def _listed(pages: list[int]) -> Message:
    if len(pages) > 10:
        return Message("pages {pages} and {count} more", pages=pages[:10], count=len(pages) - 10)
    return Message("pages {pages}", pages=pages) if len(pages) > 1 else Message("page {page}", page=pages[0])


def _confidence(words: list[_Word]) -> float:
    return sum(word.confidence * len(word.text) for word in words) / max(1, sum(len(word.text) for word in words))


def _leads_with_own_language(languages: str, words: list[_Word]) -> bool:
    """Tesseract favours the first language, and writes look-alike letters in its alphabet."""
    letters = [letter for word in words for letter in word.text if letter.isalpha()]
    mostly_latin = sum(map(str.isascii, letters)) * 2 > len(letters)
    return languages != ("rus+eng" if mostly_latin else "eng+rus")


def _spans(words: list[_Word]) -> list[Span]:
    lines = [list(line) for _, line in groupby(words, key=lambda word: word.line)]
    heights = [sorted(word.height for word in line)[len(line) * 3 // 4] for line in lines]
    # Measured heights vary with the letters in a line, so only a clearly taller one counts as larger type.
    usual = median(height for height, line in zip(heights, lines, strict=True) for _ in line)
    usual_width = median(word.width / len(word.text) for word in words)
    spans: list[Span] = []
    for line, height in zip(lines, heights, strict=True):
        wider = median(word.width / len(word.text) for word in line) > 1.3 * usual_width
        size = 1.15 * usual * (1.5 if height > 1.4 * usual and wider and _confidence(line) >= _SURE else 1)
        baseline = median(word.top + word.height for word in line)
        for index, word in enumerate(line):
            right = word.left + word.width
            if index and word.left - spans[-1].right < 1.5 * size:
                space = "" if is_unspaced(spans[-1].text[-1]) and is_unspaced(word.text) else " "
                spans[-1] = spans[-1]._replace(text=spans[-1].text + space + word.text, right=right)
            else:
                spans.append(Span(word.text, word.left, right, baseline, size, False, len(spans)))
    return spans
