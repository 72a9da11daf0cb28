"""What site generators add to Markdown: front matter, MDX components and template tags."""

import re
from collections.abc import Container
from typing import Any

_FRONT_MATTER = re.compile(r"\s{0,4}(---|\+\+\+)[ \t]*\n(.{0,20000}?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.M)
_FIELD = re.compile(r"^([\w-]+) *[:=][ \t]*(.*)$", re.MULTILINE)
_MAY_HOLD_TEMPLATES = re.compile(r"\{[%{]|<[A-Z]|:::|\[\^|^import ", re.MULTILINE)
_CODE = r"(?P<code>^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|`[^`\n]{1,500}`)"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMMON = (
    rf"{_CODE}|(?P<template>\{{%[^{{}}]{{0,1000}}?%\}}|\{{\{{[<%][^{{}}]{{0,1000}}?[>%]\}}\}})"
    rf"|(?P<component></?[A-Z][\w.]*+(?:\s(?:[^<>{{\"]|\"[^\"]{{0,2000}}+\"|{_BRACES})*+)?/?>)"
    r"|^[ \t]*:::+[ \t]*\w*(?P<caption>.*)$|(?P<note>^\[\^[^\]\s]{1,40}\]:)|\[\^[^\]\s]{1,40}\]"
    r"|^import (?:[\w*, ]|\{[^{}]*+\})+ from ['\"].*$"
)
_TEMPLATES = re.compile(_COMMON, re.MULTILINE)
_MDX = re.compile(
    _COMMON + r"|^import ['\"].*$|^export (?:const|let|default|function|\{).*(?:\n.+)*|\{/\*[^{}]*?\*/\}|</?>",
    re.MULTILINE,
)
_CAPTION = re.compile(r"""\b(?:title|label|caption|url)=(?:"([^"]*)"|'([^']*)')""")
_BARE_TAG = re.compile(r"<([\w.:-]+)>")
_VOID_TAGS = frozenset({"br", "hr", "p", "li", "td", "tr", "wbr", "img"})


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields of a YAML or TOML header, and the text after it."""
    found = _FRONT_MATTER.match(text)
    if not found or not _FIELD.search(found[2]):
        return {}, text
    import tomllib

    import yaml

    fields: object
    try:
        # The base loader keeps every value as text: a tag "no" or a title "1.10" stays as written.
        fields = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        fields = None
    written = {key: value.strip("\"'[] ") for key, value in _FIELD.findall(found[2])}
    if not isinstance(fields, dict):
        fields = written
    # To YAML, "tags: #a #b" is an empty value and a comment.
    meta = {str(key).lower(): value or written.get(key) for key, value in fields.items()}
    return meta, text[found.end() :]


def is_markup(tag: str, closed_tags: Container[str]) -> bool:
    """False for what only looks like a tag, such as <token> or List<String>."""
    bare = _BARE_TAG.fullmatch(tag)
    return not bare or bare[1] in closed_tags or bare[1].lower() in _VOID_TAGS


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
        if found["note"]:
            return "\n"
        if caption := _CAPTION.search(found["template"] or found["component"] or ""):
            return f"\n{caption[1] or caption[2] or ''}\n\n"
        return f"\n{found['caption'].strip('[] ')}\n" if found["caption"] else ""

    return (_MDX if mdx else _TEMPLATES).sub(replace, text)
