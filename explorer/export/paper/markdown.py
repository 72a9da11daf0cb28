"""A paper as one Markdown file, with its pictures inside it."""

import re
from collections.abc import Iterator

from explorer.export.paper.typesetting import Typesetter, data_address, lines_of, one_line, png
from explorer.model.paper import Block, Line, Paper
from explorer.settings import PRODUCT_NAME

# Marks anywhere; what starts a list or underlines a heading; and what viewers turn into a link unasked.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$@]|^[-+=]|(?<=\w):(?=//)|(?<=www)\.", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def markdown(paper: Paper) -> Iterator[str]:
    setter, pictures = Typesetter(paper), list[str]()
    yield f"<!-- Made by {PRODUCT_NAME} -->\n\n# {_text(paper.title)}\n\n"
    if paper.subtitle:
        yield f"*{_text(paper.subtitle)}*\n\n"
    yield from (_block(setter, block, pictures) + "\n\n" for block in setter.blocks)
    if sources := list(setter.sources()):
        yield f"## {setter.words['sources']}\n\n"
        for number, place, words, remark in sources:
            said = f" *{_text(remark)}*" if remark else ""
            yield f"{number}. **{_text(place)}** {_text(words)}{said}\n"
    for number, svg in enumerate(pictures, 1):
        yield f"\n[picture-{number}]: {data_address('png', png(svg))}\n"


def _block(setter: Typesetter, block: Block, pictures: list[str]) -> str:
    def written(line: Line, joint: str = "\\\n", mark: str = "") -> str:
        mark = "**" if line.strong else mark
        text = joint.join(f"{mark}{_text(each)}{mark}" for each in lines_of(line.text))
        numbers = ", ".join(map(str, setter.numbers(line)))
        return f"{text} \\[{numbers}\\]".lstrip() if numbers else text

    match block.kind:
        case "heading":
            return f"{'#' * (block.level + 1)} {_text(block.line.text)}"
        case "paragraph":
            return " ".join(map(written, block.lines))
        case "remark":
            return written(block.line, mark="*")
        case "bullets":
            return "\n".join(f"- {written(line, ' ')}" for line in block.lines)
        case "quotation":
            return f"> {_text(block.line.text)}\n>\n> — {written(setter.attribution(block))}"
        case "table":
            cells = ([written(line, " ") for line in row] for row in block.rows)
            rows = [list(map(_text, block.columns)), ["---"] * len(block.columns), *cells]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case "rule":
            return "---"
        case "picture":
            pictures.append(block.svg)
            return f"![{_text(block.line.text)}][picture-{len(pictures)}]\n\n{written(block.line, mark='*')}".strip()


def _text(text: str) -> str:
    return _ITEM_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
