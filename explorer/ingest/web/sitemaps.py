"""The pages that a site lists: sitemaps in XML or text, their indexes, gzip, and RSS or Atom feeds."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import httpx
from lxml import etree

from explorer.ingest.readers.source import MB, Refusal
from explorer.ingest.web.addresses import page_of, site_of, sound_ones
from explorer.ingest.web.fetching import Reply, Visitor, unpacked
from explorer.messages import Message

_LARGEST_SITEMAP = 50 * MB
_MOST_SITEMAPS, _MOST_ENTRIES, _MOST_BYTES = 50, 200_000, 200 * MB
_ENTRIES = {"sitemapindex": "{*}sitemap", "urlset": "{*}url", "rss": "item", "feed": "{*}entry"}
_BARE_AMPERSAND = re.compile(rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)")


class Listed(NamedTuple):
    """`changed` is as the site wrote it, which is ISO 8601, or empty."""

    url: httpx.URL
    changed: str = ""


@dataclass(slots=True)
class Listing:
    """`pages` are the newest first."""

    pages: list[Listed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _File(NamedTuple):
    entries: list[Listed]
    is_index: bool = False


def list_pages(visitor: Visitor, start: httpx.URL) -> Listing:
    """`start` is a sitemap, or else a site or a section of one, whose pages the site's own sitemaps then tell."""
    below, waiting, failures = "", deque[httpx.URL](), list[str]()
    first = None if start.raw_path == b"/" else _first(visitor, start)
    if not first:
        below = page_of(start).rstrip("/") + "/"
        named = sound_ones(list(visitor.robots(start).sitemaps), start)
        waiting += [url for url in named if site_of(url) == site_of(start)] or [start.join("/sitemap.xml")]
    files, seen, pages, elsewhere = [first] if first else [], set[str](), dict[str, Listed](), 0
    while files or waiting:
        for file in files:
            own = [entry for entry in _newest_first(file.entries) if site_of(entry.url) == site_of(start)]
            elsewhere += len(file.entries) - len(own)
            if file.is_index:
                waiting += (entry.url for entry in own)
            else:
                pages |= {page_of(e.url): e for e in own if f"{page_of(e.url)}/".startswith(below)}
        files = []
        if len(seen) >= _MOST_SITEMAPS or len(pages) >= _MOST_ENTRIES or visitor.received > _MOST_BYTES:
            break
        if waiting and page_of(url := waiting.popleft()) not in seen:
            seen.add(page_of(url))
            try:
                if not (found := _read(visitor.get(url, limit=_LARGEST_SITEMAP))):
                    raise Refusal("failed", "It is not a sitemap.")
                files.append(found)
            except Refusal as refusal:
                failures.append(Message("{address}: {reason}", address=url, reason=refusal.reason))
    if not pages:
        raise Refusal("empty", "{reason}", reason=failures[0] if failures else Message("It lists no pages there."))
    if waiting:
        failures.append(
            Message("Sitemaps of {site} past the limit, and not read: {count:,}.", site=start.host, count=len(waiting))
        )
    if elsewhere:
        failures.append(
            Message(
                "Addresses on other sites that {site} lists, left out: {count:,}.", site=start.host, count=elsewhere
            )
        )
    return Listing(_newest_first(list(pages.values())), failures)


def _first(visitor: Visitor, start: httpx.URL) -> _File | None:
    """None for a section, which may have no page of its own."""
    is_named_as_one = start.path.lower().endswith((".xml", ".gz", ".txt"))
    reply = visitor.get(start, limit=_LARGEST_SITEMAP)
    file = _read(reply) if reply.status == 200 or is_named_as_one else None
    if is_named_as_one and not file:
        raise Refusal("failed", "It is not a sitemap.")
    return file


def _read(reply: Reply) -> _File | None:
    if reply.status != 200:
        raise reply.refusal()
    data = unpacked(reply.body, _LARGEST_SITEMAP) if reply.body.startswith(b"\x1f\x8b") else reply.body
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith((b"http://", b"https://")):
        return _File([Listed(url) for url in sound_ones(data.decode("utf-8", "replace").splitlines(), reply.url)])
    # Many sitemaps leave an ampersand bare, which would cost the rest of its address.
    data = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(data, parser) if data.startswith(b"<") else None
    if root is None or not (tag := _ENTRIES.get(kind := root.tag.rpartition("}")[2])):
        return None
    entries = []
    for entry in root.iter(tag):
        links = (link.get("href") for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
        address = entry.findtext("{*}loc") or entry.findtext("{*}link") or next(links, None)
        changed = entry.findtext("{*}lastmod") or entry.findtext("{*}updated") or ""
        entries += [Listed(url, changed.strip()) for url in sound_ones([address] if address else [], reply.url)]
    return _File(entries, kind == "sitemapindex")


def _newest_first(entries: list[Listed]) -> list[Listed]:
    return sorted(entries, key=lambda entry: entry.changed, reverse=True)
