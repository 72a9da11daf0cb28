"""A paper as one page with no script, which loads nothing."""

from collections.abc import Iterator
from html import escape

from explorer.export.paper.typesetting import Typesetter, data_address, lines_of, one_line
from explorer.model.paper import Block, Line, Paper
from explorer.settings import PRODUCT_NAME
from explorer.text import well_formed

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d2430; background: #fff; margin: 0; overflow-wrap: break-word }
main { max-width: 48em; margin: 2.5em auto; padding: 0 1.2em }
h1, h2, h3, h4 { color: #1f3a63; line-height: 1.25; margin: 1.4em 0 .4em; break-after: avoid }
h1 { font-size: 2em } h2 { font-size: 1.4em } h3 { font-size: 1.12em } h4 { font-size: 1em }
p { margin: .6em 0 } a { color: #1f5fc4; text-decoration: none } a:hover { text-decoration: underline }
sup { line-height: 0 } hr { border: 0; border-top: 1px solid #c5cbd5; margin: 1.2em 0 }
.remark, figcaption, footer { color: #515b6b; font-size: .9em }
blockquote { margin: .8em 0; padding: .1em 1em; border-left: 3px solid #9db4d8; break-inside: avoid }
figure { margin: 1em 0; break-inside: avoid } img { width: 100% }
table { border-collapse: collapse; width: 100%; margin: .8em 0; font-size: .93em }
th, td { border-bottom: 1px solid #c5cbd5; padding: .35em .6em; text-align: left; vertical-align: top }
th { background: #edf1f7 } tr { break-inside: avoid } .short { white-space: nowrap }
.sources { font-size: .9em } .sources li { margin: .4em 0 } :target { background: #fff3c4 }
"""
_SHORT_CELL = 12


def html(paper: Paper) -> Iterator[str]:
    setter, title = Typesetter(paper), _text(paper.title)
    yield (
        f'<!doctype html>\n<html lang="{escape(paper.language)}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta name="generator" content="{PRODUCT_NAME}">\n'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
        "style-src 'unsafe-inline'\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n"
    )
    if paper.subtitle:
        yield f'<p class="remark">{_text(paper.subtitle)}</p>\n'
    yield from (_block(setter, block) + "\n" for block in setter.blocks)
    if sources := list(setter.sources()):
        yield f'<h2>{setter.words["sources"]}</h2>\n<ol class="sources">\n'
        for number, place, words, remark in sources:
            said = f" <em>{_text(remark)}</em>" if remark else ""
            yield f'<li id="source-{number}"><b>{escape(place)}</b> {escape(words)}{said}</li>\n'
        yield "</ol>\n"
    yield "</main>\n</body>\n</html>\n"


def _block(setter: Typesetter, block: Block) -> str:
    def written(line: Line) -> str:
        text = "<br>".join(map(escape, lines_of(line.text)))
        links = ", ".join(f'<a href="#source-{number}">{number}</a>' for number in setter.numbers(line))
        return (f"<strong>{text}</strong>" if line.strong else text) + (f"&nbsp;<sup>[{links}]</sup>" if links else "")

    def cell(line: Line) -> str:
        return f"<td{' class=short' * (len(line.text) <= _SHORT_CELL)}>{written(line)}</td>"

    match block.kind:
        case "heading":
            return f"<h{block.level + 1}>{_text(block.line.text)}</h{block.level + 1}>"
        case "paragraph":
            return f"<p>{' '.join(map(written, block.lines))}</p>"
        case "remark":
            return f'<p class="remark">{written(block.line)}</p>'
        case "bullets":
            return "<ul>\n" + "".join(f"<li>{written(line)}</li>\n" for line in block.lines) + "</ul>"
        case "quotation":
            place = written(setter.attribution(block))
            return f"<blockquote><p>{_text(block.line.text)}</p><footer>{place}</footer></blockquote>"
        case "table":
            head = "".join(f'<th scope="col">{_text(name)}</th>' for name in block.columns)
            rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>\n" for row in block.rows)
            return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>"
        case "rule":
            return "<hr>"
        case "picture":
            # In an <img>, a drawing runs no script and loads nothing.
            address = data_address("svg+xml", well_formed(block.svg).encode())
            image = f'<img alt="{_text(block.line.text)}" src="{address}">'
            return f"<figure>{image}<figcaption>{written(block.line)}</figcaption></figure>"


def _text(text: str) -> str:
    return escape(one_line(text))
