"""Which document a link means. A note's links are resolved as Obsidian resolves them."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import unquote

from explorer.model.evidence import form_id
from explorer.text import fold

_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:(?! )|//", re.I)
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,4}$", re.I)
_SUFFIXES = re.compile(r"(?:\.[a-z][a-z0-9]{1,4})+$", re.I)
_NOTES = (".md", ".mdx", ".markdown")
_FOLDER_PAGES = ("README.md", "index.md", "index.html")


def stem_form(path: str, key: str = "") -> str:
    """Documents with one file name, and the links that may mean them, share a block."""
    return form_id(f"stem:{fold(_SUFFIXES.sub('', posixpath.basename(path)))}", key)


def link_targets(address: str, source: str) -> list[str]:
    """What the address may name: a path from the root, which begins with a slash, or the end of a path."""
    target = unquote(re.split(r"#|\?(?=\S*=)", address)[0]).strip().replace("\\", "/")
    if not target or _EXTERNAL.match(address):
        return []
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target))
    is_exact = target.startswith(("/", "./", "../")) or target.endswith("/") or not source.lower().endswith(_NOTES)
    targets = [path if is_exact else target]
    if "/" in target and not _SUFFIX.search(target):
        targets += [posixpath.join(path, page) for page in _FOLDER_PAGES]
    return targets


def linked_document(target: str, source: str, paths: Iterable[str]) -> str | None:
    """The whole path wins, then the linking note's folder and what is below it, then the shortest path.

    An address with a file's ending is an ordinary relative link first. Equal candidates give none.
    """
    target, folder = fold(target), fold(posixpath.join("/", posixpath.dirname(source), ""))
    ending = "/" + target.lstrip("/")
    ranked = []
    for path in paths:
        whole = "/" + fold(path)
        for name in (whole, _SUFFIX.sub("", whole)):
            # A workspace of format 1 keeps no target, only the block.
            if name == ending or (name.endswith(ending) and not target.startswith("/")) or not target:
                is_beside = name == folder + target
                is_note = name == whole or whole.endswith(_NOTES)
                wishes = (is_note, is_beside and name == whole, name == ending, is_beside, name.startswith(folder))
                ranked.append(((*wishes, -name.count("/")), path))
                break
    ranked.sort(reverse=True)
    return ranked[0][1] if ranked and (len(ranked) == 1 or ranked[0][0] != ranked[1][0]) else None
