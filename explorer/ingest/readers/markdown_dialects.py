"""What editors and site generators add to Markdown: MDX components, template tags, comments and other spaces."""

import html
import re
from collections.abc import Container

_MAY_HOLD_TEMPLATES = re.compile(r"\{[%{]|<[A-Z]|:::|%%|\[\^|^import ", re.MULTILINE)
_CODE = r"(?P<code>^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|`[^`\n]{1,500}`)"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMMON = (
    rf"{_CODE}|(?P<template>\{{%[^{{}}]{{0,1000}}?%\}}|\{{\{{[<%][^{{}}]{{0,1000}}?[>%]\}}\}})"
    rf"|(?P<component></?[A-Z][\w.]*+(?:\s(?:[^<>{{\"]|\"[^\"]{{0,2000}}+\"|{_BRACES})*+)?/?>)"
    r"|^[ \t]*:::+[ \t]*\w*(?P<caption>.*)$|(?P<note>^\[\^[^\]\s]{1,40}\]:)|\[\^[^\]\s]{1,40}\]"
    r"|(?<![\w%])%%(?P<comment>(?:[^%]|%(?!%)){1,20000}+)%%"
    r"|^import (?:[\w*, ]|\{[^{}]*+\})+ from ['\"].*$"
)
_TEMPLATES = re.compile(_COMMON, re.MULTILINE)
_MDX = re.compile(
    _COMMON + r"|^import ['\"].*$|^export (?:const|let|default|function|\{).*(?:\n.+)*|\{/\*[^{}]*?\*/\}|</?>",
    re.MULTILINE,
)
_SPACE_AFTER_MARKER = re.compile(
    rf"{_CODE}|(?P<marker>^(?:[ \t>]*+(?:\d{{1,9}}[.)]|#{{1,6}}|[-*+]))+)[^\S \t\n]+", re.MULTILINE
)
_OTHER_SPACE = re.compile(r"[.)#*+-][^\S \t\n]")
_CAPTION = re.compile(r"""\b(?:title|label|caption|url)=(?:"([^"]*)"|'([^']*)')""")
_BARE_TAG = re.compile(r"<([\w.:-]+)>")
_VOID_TAGS = frozenset({"br", "hr", "p", "li", "td", "tr", "wbr", "img"})


def is_markup(tag: str, closed_tags: Container[str]) -> bool:
    """False for what only looks like a tag, such as <token> or List<String>."""
    bare = _BARE_TAG.fullmatch(tag)
    return not bare or bare[1] in closed_tags or bare[1].lower() in _VOID_TAGS


def with_plain_markers(text: str) -> str:
    """Editors put a no-break or a wide space after "8." or "###", where CommonMark takes only a plain one."""
    if not _OTHER_SPACE.search(text):
        return text
    return _SPACE_AFTER_MARKER.sub(lambda found: found["code"] or f"{found['marker']} ", text)


def strip_templates(text: str, mdx: bool) -> str:
    """Drop imports, components and template tags outside code. Their inner text and captions stay."""
    if not mdx and not _MAY_HOLD_TEMPLATES.search(text):
        return text
    closed_tags = set(re.findall(r"</([\w.]+)", text))

    def replace(found: re.Match[str]) -> str:
        if found["code"] or (found["component"] and not is_markup(found["component"], closed_tags)):
            return found.group()
        if found["component"] and found["component"].strip("</>").split()[0].isupper():
            return found.group()  # HTML in capitals
        if found["comment"]:  # Obsidian shows these only to the writer.
            lines = (line.strip() for line in found["comment"].split("\n"))
            return "".join(f"<span hidden>{html.escape(line)} </span>" for line in lines if line)
        if found["note"]:
            return "\n"
        if caption := _CAPTION.search(found["template"] or found["component"] or ""):
            return f"\n{caption[1] or caption[2] or ''}\n\n"
        return f"\n{found['caption'].strip('[] ')}\n" if found["caption"] else ""

    return (_MDX if mdx else _TEMPLATES).sub(replace, text)
