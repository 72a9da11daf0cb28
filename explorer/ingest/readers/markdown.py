"""Markdown and MDX, with front matter, wiki-links and the template tags of GitBook, Jekyll and Docusaurus."""

import html
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.markdown_dialects import front_matter, is_markup, strip_templates
from explorer.ingest.readers.metadata import iso_date, split_tags
from explorer.ingest.readers.plain import LABEL
from explorer.ingest.readers.source import MAX_NESTING, Refusal, Source
from explorer.ingest.readers.tables import add_table
from explorer.lang import ANY
from explorer.model.parsed import BlockKind, Parsed

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_INLINE_SYNTAX = re.compile(r"[\n*`\[<\\]|~~|&#?\w+;|(?<![^\W_])_")
_SIMPLE_LINE = re.compile(r"(#{1,6} )?(?!\d+[.)](?:\s|$))[\w\"'(«“《（][^|]*(?<!#)")
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]{1,300})(?:\|([^\[\]\n]{1,300}))?\]\]")
_INLINE_NESTING = 5
_HEADING_ID = re.compile(r" \{#[\w-]+\}$")
_CALLOUT = re.compile(r"\[![A-Za-z]+\][+-]?\s*")
_HREF = re.compile(r"""\bhref\s*=\s*["']([^"']*)""")
_TAG_NAME = re.compile(r"</?([\w.:-]*)")
_SPACING_TAGS = frozenset({"br", "p", "li", "div", "td", "tr", "ul", "ol", "summary", "figcaption"})
# The inline parser is quadratic in the length of a paragraph, so a huge one is parsed piece by piece.
_PIECE = re.compile(r".{1,8000}(?:[.。] |\Z)|.{1,8000}\s|.{1,8000}", re.DOTALL)


def read(source: Source) -> Parsed:
    text, encoding, problem = decode(source.whole(), source.charset)
    meta, text = front_matter(text.replace("\0", ""))
    builder = Builder(source.alive, problem)
    mdx = source.suffix == ".mdx"
    text = strip_templates(text, mdx)
    if not _add_simple(builder, text):
        _Walk(builder, text, _parser(mdx, MAX_NESTING)).run()
    title = meta.get("title")
    return builder.finish(
        title=title if isinstance(title, str) else "",
        tags=[tag for key in ANY.documents.keys["tags"] for tag in split_tags(meta.get(key))],
        date=iso_date(next(filter(None, map(meta.get, ANY.documents.keys["date"])), None)),
        encoding=encoding,
    )


def _add_simple(builder: Builder, text: str) -> bool:
    """Notes of only headings and one-line paragraphs are common, and need no parser."""
    lines = [line.rstrip() for line in text.strip("\n").split("\n\n")]
    if not all(_SIMPLE_LINE.fullmatch(line) and not _INLINE_SYNTAX.search(line) for line in lines):
        return False
    for line in lines:
        if line[0] == "#":
            hashes, _, title = line.partition(" ")
            builder.add("heading", _HEADING_ID.sub("", title), len(hashes))
        else:
            builder.add("paragraph", line)
    return True


@cache
def _parser(mdx: bool, nesting: int) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

        def normalizeLinkText(self, link: str) -> str:
            return link

    parser = Parser("commonmark", {"maxNesting": nesting}).enable(["table", "strikethrough"])
    # Inline content is parsed on demand. MDX indents freely and has no indented code.
    return parser.disable(["inline", "text_join", *(["code"] if mdx else [])])


class _Walk:
    def __init__(self, builder: Builder, text: str, parser: "MarkdownIt") -> None:
        self.builder = builder
        self.text = text
        self.parser = parser
        self.references: dict[str, Any] = {}
        self.closed_tags = set(re.findall(r"</([\w.:-]+)", text))

    def run(self) -> None:
        kind: BlockKind = "paragraph"
        level = depth = 0
        rows: list[list[Line]] | None = None
        for token in self.parser.parse(self.text, self.references):
            if token.level >= MAX_NESTING - 1:
                raise Refusal.too_deep()
            match token.type:
                case "heading_open":
                    kind, level = "heading", int(token.tag[1])
                case "list_item_open":
                    depth += 1
                    kind, level = "item", depth
                case "list_item_close":
                    depth -= 1
                    kind, level = "paragraph", 0
                case "table_open":
                    rows = []
                case "tr_open" if rows is not None:
                    rows.append([])
                case "inline" if rows is not None:
                    rows[-1].append(self._lines(token.content, split=False)[0])
                case "table_close" if rows is not None:
                    add_table(self.builder, rows)
                    rows = None
                case "inline":
                    content = _HEADING_ID.sub("", token.content) if kind == "heading" else token.content
                    for line in self._lines(content, split=kind != "heading"):
                        self.builder.add(kind, line, level)
                        kind, level = "paragraph", 0
                case "fence" | "code_block":
                    self.builder.code(token.content)
                case "html_block":
                    from explorer.ingest.readers.webpage import add_fragment

                    add_fragment(self.builder, token.content)

    def _tokens(self, content: str) -> list["Token"]:
        tokens: list[Token] = []
        # Every open bracket costs a look-ahead as deep as the nesting allowed.
        parser = _parser(False, _INLINE_NESTING)
        for piece in _PIECE.findall(content):
            tokens += parser.inline.parse(piece, parser, self.references, [])
            if len(content) > len(piece):
                self.builder.alive()
        return tokens

    def _lines(self, content: str, split: bool) -> list[Line]:
        """One line, or with `split` one for each line break that the writer meant."""
        if callout := _CALLOUT.match(content):
            content = content[callout.end() :]
        if not _INLINE_SYNTAX.search(content):
            return [Line(content)]
        lines = [Line()]
        strong, code, link = 0, False, ""
        tokens = self._tokens(content)
        for index, token in enumerate(tokens):
            line = lines[-1]
            match token.type:
                case "text" | "text_special":
                    _add_text(line, token.content, strong > 0, code, link)
                case "code_inline":
                    line.add(token.content, strong > 0, True, link)
                case "strong_open" | "strong_close":
                    strong += token.nesting
                case "link_open" | "link_close":
                    link = str(token.attrs.get("href", ""))
                case "hardbreak" | "softbreak":
                    if split and (token.type == "hardbreak" or _opens_with_label(tokens[index + 1 : index + 5])):
                        lines.append(Line())
                    else:
                        line.wrap()
                case "image" if " " in token.content.strip() and not re.search(r"\.\w{3,4}$", token.content):
                    line.add(f" {token.content} ")
                case "html_inline":
                    tag, opens = token.content, not token.content.startswith("</")
                    name = found[1].lower() if (found := _TAG_NAME.match(tag)) else ""
                    if not is_markup(tag, self.closed_tags):
                        line.add(tag, strong > 0, code, link)
                    elif name in ("b", "strong"):
                        strong = max(0, strong + (1 if opens else -1))
                    elif name == "code":
                        code = opens
                    elif name == "a":
                        link = html.unescape(href[1]) if (href := _HREF.search(tag)) else ""
                    elif name in _SPACING_TAGS:
                        line.add(" ") if split else line.separate()
        return lines


def _opens_with_label(tokens: list["Token"]) -> bool:
    return bool(LABEL.match("".join(token.content for token in tokens)))


def _add_text(line: Line, text: str, strong: bool, code: bool, link: str) -> None:
    position = 0
    for found in _WIKI_LINK.finditer(text):
        line.add(text[position : found.start()], strong, code, link)
        line.add(found[2] or found[1], strong, code, found[1].strip())
        position = found.end()
    line.add(text[position:], strong, code, link)
