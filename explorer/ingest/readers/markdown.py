"""Markdown and MDX, with front matter, wiki-links and the template tags of GitBook, Jekyll and Docusaurus."""

import html
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from explorer.ingest.readers.builder import PLAIN, Builder, Line, Look
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.markdown_dialects import is_markup, strip_templates, with_plain_markers
from explorer.ingest.readers.markdown_properties import front_matter, properties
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
# CommonMark does not close a strike between a full stop and a letter, which is where Chinese has no space.
_LINK_OR_STRIKE = re.compile(
    r"!?\[\[(?P<target>[^\[\]|\n]{1,300})(?:\|(?P<shown>[^\[\]\n]{1,300}))?\]\]"
    r"|(?<!~)~~(?P<struck>[^\s~][^~]{0,2000}+)(?<!\s)~~(?!~)"
)
_HEADING_TOKENS = 3
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_CHECKBOX = re.compile(r"""type\s*=\s*["']?(?:checkbox|radio)""", re.IGNORECASE)
_INLINE_NESTING = 5
_HEADING_ID = re.compile(r" \{#[\w-]+\}$")
_CALLOUT = re.compile(r"\[![A-Za-z]+\][+-]?\s*")
_HREF = re.compile(r"""\bhref\s*=\s*["']([^"']*)""")
_TAG_NAME = re.compile(r"</?([\w.:-]*)")
_SPACING_TAGS = frozenset({"br", "p", "li", "div", "td", "tr", "ul", "ol", "summary", "figcaption"})
# The inline parser is quadratic in the length of a paragraph, so a huge one is parsed piece by piece.
_PIECE = re.compile(r".{1,8000}(?:[.。] |\Z)|.{1,8000}\s|.{1,8000}", re.DOTALL)


def read(source: Source) -> Parsed:
    text, encoding, problem = decode(source.whole_text(), source.charset)
    meta, text = front_matter(text.replace("\0", ""))
    builder = Builder(source.alive, problem)
    mdx = source.suffix == ".mdx"
    text = with_plain_markers(strip_templates(text, mdx))
    lines = properties(meta)
    if lines or not _add_simple(builder, text):
        _Walk(builder, text, _parser(mdx, MAX_NESTING)).run(lines)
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
        self.closed_tags = {form for name in re.findall(r"</([\w.:-]+)", text) for form in (name, name.lower())}
        self.open_tags: list[tuple[str, Look]] = []

    @property
    def look(self) -> Look:
        looks = [look for _, look in self.open_tags]
        script = next((look.script for look in reversed(looks) if look.script), PLAIN.script)
        return Look(any(look.hidden for look in looks), any(look.struck for look in looks), script)

    def run(self, properties: list[str]) -> None:
        """The properties go under the note's title, as an editor shows them."""
        tokens = self.parser.parse(self.text, self.references)
        title = _HEADING_TOKENS if tokens and tokens[0].tag == "h1" else 0
        self._add_blocks(tokens[:title])
        for text in properties:
            line = Line()
            _add_text(line, text, False, False, "", PLAIN)
            self.builder.add("paragraph", line)
        self._add_blocks(tokens[title:])

    def _add_blocks(self, tokens: list["Token"]) -> None:
        kind: BlockKind = "paragraph"
        level, marker = 0, ""
        numbers: list[int | None] = []  # The next one of each open list.
        rows: list[list[Line]] | None = None
        for token in tokens:
            if token.level >= MAX_NESTING - 1:
                raise Refusal.too_deep()
            match token.type:
                case "heading_open":
                    kind, level = "heading", int(token.tag[1])
                case "bullet_list_open" | "ordered_list_open":
                    numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
                case "bullet_list_close" | "ordered_list_close":
                    numbers.pop()
                case "list_item_open":
                    kind, level, marker = "item", len(numbers), ""
                    if (number := numbers[-1]) is not None:
                        # Some write every item as 1 and leave the counting to the viewer; others skip a clause.
                        number = max(number, int(token.info))
                        marker, numbers[-1] = f"{number}{token.markup} ", number + 1
                case "list_item_close":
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
                        line.marker = marker if kind == "item" else ""
                        self.builder.add(kind, line, level)
                        kind, level = "paragraph", 0
                case "fence" | "code_block":
                    with self.builder.hiding(self.look.hidden):
                        self.builder.code(token.content)
                case "html_block":
                    from explorer.ingest.readers.webpage import add_fragment

                    with self.builder.hiding(self.look.hidden):
                        add_fragment(self.builder, token.content)
                    for tag in _TAG.findall(token.content):
                        self._follow(tag)

    def _follow(self, tag: str) -> None:
        """Keep track of the HTML elements that are open, since they may hide or strike the Markdown inside."""
        name = _name_of(tag)
        if tag.startswith("</"):
            names = [open_name for open_name, _ in self.open_tags]
            if name in names:
                del self.open_tags[len(names) - 1 - names[::-1].index(name) :]
        elif name in self.closed_tags and not tag.endswith("/>") and len(self.open_tags) < MAX_NESTING:
            self.open_tags.append((name, _look_inside(tag)))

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
        lines, look = [Line()], self.look if self.open_tags else PLAIN
        if not _INLINE_SYNTAX.search(content):
            lines[0].add(content, look=look)
            return lines
        strong, code, link = 0, False, ""
        tokens = self._tokens(content)
        for index, token in enumerate(tokens):
            line = lines[-1]
            match token.type:
                case "text" | "text_special":
                    _add_text(line, token.content, strong > 0, code, link, look)
                case "code_inline":
                    line.add(token.content, strong > 0, True, link, look)
                case "s_open" | "s_close":
                    look = look._replace(struck=token.nesting > 0 or self.look.struck)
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
                    line.add(f" {token.content} ", look=look)
                case "html_inline":
                    tag, opens = token.content, not token.content.startswith("</")
                    name, before = _name_of(tag), self.look
                    self._follow(tag)
                    look = self.look._replace(struck=self.look.struck or (look.struck and not before.struck))
                    if not is_markup(tag, self.closed_tags):
                        line.add(tag, strong > 0, code, link, look)
                    elif name in ("b", "strong"):
                        strong = max(0, strong + (1 if opens else -1))
                    elif name == "code":
                        code = opens
                    elif name == "a":
                        link = html.unescape(href[1]) if (href := _HREF.search(tag)) else ""
                    elif name == "input" and _CHECKBOX.search(tag):
                        line.add("☑ " if "checked" in tag else "☐ ", look=look)
                    elif name in _SPACING_TAGS:
                        line.add(" ") if split else line.separate()
        return lines


def _opens_with_label(tokens: list["Token"]) -> bool:
    return bool(LABEL.match("".join(token.content for token in tokens)))


def _name_of(tag: str) -> str:
    return found[1].lower() if (found := _TAG_NAME.match(tag)) else ""


@lru_cache(maxsize=256)
def _look_inside(tag: str) -> Look:
    from explorer.ingest.readers.webpage import look_inside

    return look_inside(tag)


def _add_text(line: Line, text: str, strong: bool, code: bool, link: str, look: Look) -> None:
    position = 0
    for found in _LINK_OR_STRIKE.finditer(text):
        line.add(text[position : found.start()], strong, code, link, look)
        if found["struck"]:
            line.add(found["struck"], look=look._replace(struck=True))
        else:
            line.add(found["shown"] or found["target"], strong, code, found["target"].strip(), look)
        position = found.end()
    line.add(text[position:], strong, code, link, look)
