"""Plain text. It is kept as decoded, and its blocks are inferred from how the lines are laid out."""

import re
from collections.abc import Callable, Iterator

from explorer.ingest.readers.builder import Builder, is_unspaced
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.long_text import attach_parts
from explorer.ingest.readers.source import MAX_LINES, MAX_TEXT_BYTES, Source
from explorer.lang import ANY, CAPITAL, SMALL
from explorer.model.parsed import Block, BlockKind, Parsed

BULLET = re.compile(
    r"(?:[-*+–]\s+|[•◦▪▫■●○‣⁃·∙➢►\uf0a7\uf0b7\uf0d8\uf0fc\uf02d]\s*|\d{1,3}\.\s+|\d{1,2}、\s*|（\d{1,2}）\s*"
    rf"|\(?(?:\d{{1,3}}|[{SMALL}])\)\s+|(?=[☐☑☒□✓✔]|\[(?: |{ANY.documents.tick})\] ))(?=\S)"
)
SENTENCE_END = re.compile(r"[.!?…:;。！？：；][\"'»”’)\]」』）]*$")
LABEL = re.compile(rf"[{CAPITAL}][\w -]{{1,30}}:\s|\w{{1,8}}：")
_CHAPTER = re.compile(ANY.documents.chapter)
# "I. Smith" is a name, unless a word in another script follows.
_ROMAN = re.compile(rf"[IVX]{{2,5}}\.\s+\w|I\.\s+(?![A-Z])[{CAPITAL}]")
_HASHES = re.compile(r"(#{1,6})[^\S\t]+(?=\S)")
_RULE = re.compile(r"([-=_*~─═])(?: ?\1){2,}+$")
_LINE = re.compile(r"[^\n\f]*[\n\f]?")
_WIDEST_WRAP = 140


def read(source: Source) -> Parsed:
    text, encoding, problem = decode(source.whole(), source.charset)
    if source.size > MAX_TEXT_BYTES or text.count("\n") > MAX_LINES:
        attach_parts(source, text)
        text = ""
    pages = (0, *(found.end() for found in re.finditer("\f", text.rstrip()))) if "\f" in text else ()
    return Parsed(
        text=text,
        blocks=infer_blocks(text, source.alive),
        page_starts=pages,
        encoding=encoding,
        state="partial" if problem else "indexed",
        reason=problem,
    )


def add_text(builder: Builder, text: str) -> None:
    """Plain text inside another format."""
    for block in infer_blocks(text):
        builder.add(block.kind, text[block.start : block.end], block.level)


def infer_blocks(text: str, alive: Callable[[], None] = lambda: None) -> tuple[Block, ...]:
    width = _wrap_width(text)
    blocks: list[Block] = []
    indents: list[int] = []
    previous, previous_indent = "", 0
    for number, (start, indent, line) in enumerate(_lines(text), 1):
        if number % 50_000 == 0:
            alive()
        end = start + len(line)
        if not line:
            previous = ""
            continue
        if _RULE.match(line):
            if previous and line[0] in "=-" and blocks[-1].end - blocks[-1].start == len(previous) <= 120:
                blocks[-1] = blocks[-1]._replace(kind="heading", level=1 if line[0] == "=" else 2)
            previous = ""
            continue
        kind: BlockKind = "paragraph"
        level = 0
        if hashes := _HASHES.match(line):
            kind, level, start = "heading", len(hashes[1]), start + hashes.end()
        elif not previous and _is_chapter(line):
            kind, level = "heading", 2
        elif (bullet := BULLET.match(line)) and not _is_wrapped_dash(previous, line, width, blocks):
            while indents and indents[-1] >= indent:
                indents.pop()
            indents.append(indent)
            kind, level, start = "item", len(indents), start + bullet.end()
        elif previous and _continues(previous, line, width, indent - previous_indent, blocks[-1].kind):
            last = blocks[-1]
            blocks[-1] = Block(last.kind, last.start, end, last.level)
            previous, previous_indent = line, indent
            continue
        if kind != "item":
            indents.clear()
        blocks.append(Block(kind, start, end, level))
        previous, previous_indent = "" if hashes else line, indent
    return tuple(blocks)


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    for found in _LINE.finditer(text):
        raw = found.group()
        line = raw.lstrip()
        if line.startswith("> ") or line.rstrip() == ">":
            line = line.lstrip("> ").lstrip()
        indent = len(raw) - len(line)
        yield found.start() + indent, indent + 3 * raw.count("\t", 0, indent), line.rstrip()


def _columns(line: str) -> int:
    return len(line) * 2 if is_unspaced(line[len(line) // 2]) else len(line)


def _wrap_width(text: str) -> int:
    """The column at which the text is hard-wrapped, or 0 if it is not."""
    lines = [line for raw in text[:100_000].split("\n") if (line := raw.strip().lstrip("> "))]
    if len(lines) < 2:
        return 0
    width = sorted(map(_columns, lines))[len(lines) * 9 // 10]
    full = [line for line in lines[:-1] if _columns(line) >= 0.8 * width]
    open_ended = sum(not SENTENCE_END.search(line[-6:]) for line in full)
    # Lists and logs also have many long lines with no full stop, but theirs never run on in lower case.
    runs_on = any(line[0].islower() or is_unspaced(line) for line in lines[1:])
    return width if 36 <= width <= _WIDEST_WRAP and runs_on and open_ended * 2 >= len(full) > 0 else 0


def _is_chapter(line: str) -> bool:
    return len(line) <= 100 and line[-1] not in ",;。" and bool(_CHAPTER.match(line) or _ROMAN.match(line))


def _is_wrapped_dash(previous: str, line: str, width: int, blocks: list[Block]) -> bool:
    """A dash of running prose that happens to open a line."""
    return (
        line[0] in "-–"
        and 0 < 0.85 * width <= len(previous)
        and blocks[-1].kind == "paragraph"
        and not SENTENCE_END.search(previous[-6:])
    )


def _continues(previous: str, line: str, width: int, indented_by: int, kind: BlockKind) -> bool:
    ended = bool(SENTENCE_END.search(previous[-6:]))
    if "\t" in line or line[0] in "|#":
        return False
    full = width > 0 and 0.85 * width <= _columns(previous) + len(line[:30].partition(" ")[0]) <= 1.5 * width
    if line[0].islower():
        return full or (not ended and (len(previous) >= 30 or indented_by > 0 or previous[-1] in ",-"))
    if kind == "heading" or LABEL.match(line):
        return False
    if ended:
        return full and (indented_by > 0 if kind == "item" else indented_by <= 0)
    return full or _breaks_a_name(previous, line) or (previous[-1] in ",，、" and len(previous) >= 30)


def _breaks_a_name(previous: str, line: str) -> bool:
    """A line of prose that ends in a capitalised word, and one that begins with another and ends the sentence."""
    *before, last = previous.split()
    is_prose = 2 * sum(map(str.islower, before)) > len(before) or (". " in previous and before[-1].islower())
    is_full = 55 <= len(previous) <= _WIDEST_WRAP
    return is_prose and is_full and last.istitle() and line[0].isupper() and ". " in f"{line} "
