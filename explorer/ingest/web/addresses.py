"""Which addresses are one page or one site, and the document path that a page gets."""

import mimetypes
import re
import unicodedata
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

import httpx

from explorer.errors import InputError

_TRACKING = re.compile(rb"(?:utm_\w+|fbclid|gclid|yclid)=")
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f\\/:*?"<>|\u202a-\u202e\u2066-\u2069]')
_PAGE_ENDING = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cgi)$", re.IGNORECASE)
_DOCUMENT_ENDING = re.compile(
    r"\.(?:html?|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|fb2|txt|md|csv|tsv|json|xml|eml|zip|7z|gz|png|jpe?g|tiff?)$",
    re.IGNORECASE,
)
_LONGEST_NAME = 120


def parsed(address: str, base: httpx.URL | None = None) -> httpx.URL:
    """Without its fragment, and the parameters that only track the reader."""
    try:
        url = base.join(address.strip()) if base else httpx.URL(address.strip())
        is_sound = url.scheme in ("http", "https") and url.host.strip(".") and 0 < (url.port or 80) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_sound = False
    if not is_sound or re.search(rb"[^\w.:-]", url.raw_host):
        raise InputError("{address} is not a web address.", address=re.sub("//[^/]*@", "//", address))
    if url.userinfo:
        raise InputError(
            "The address at {site} holds a user name. Pages behind a sign-in are not read: save them from a browser.",
            site=url.host,
        )
    query = b"&".join(part for part in url.query.split(b"&") if not _TRACKING.match(part))
    return url.copy_with(fragment=None, query=query or None, path=url.raw_path.partition(b"?")[0].decode())


def sound_ones(addresses: list[str], base: httpx.URL) -> list[httpx.URL]:
    found = []
    for address in addresses:
        with suppress(InputError):
            found.append(parsed(address, base))
    return found


def site_of(url: httpx.URL) -> str:
    """With or without `www` and TLS, it is one site. Another subdomain or port is another."""
    host = _NOT_IN_A_NAME.sub("-", url.host.removeprefix("www.").rstrip("."))
    return f"{host}_{url.port}" if url.port else host


def page_of(url: httpx.URL) -> str:
    """The same for all spellings of a page's address."""
    return site_of(url) + unquote(url.raw_path.decode(), errors="backslashreplace")


def page_name(url: httpx.URL, media_type: str = "") -> str:
    """A path below the site's folder, whose ending tells the readers what the server said it is."""
    path = url.raw_path.partition(b"?")[0].decode()
    *folders, last = (_name(part) for part in path.split("/"))
    ending = found[0] if (found := _DOCUMENT_ENDING.search(last)) else ""
    if "html" in media_type:
        ending = ending if ending.lower() in (".htm", ".html") else ".html"
    elif not ending:
        is_telling = media_type not in ("", "application/octet-stream")
        ending = (mimetypes.guess_extension(media_type) if is_telling else None) or ".html"
    stem = _PAGE_ENDING.sub("", last.removesuffix(ending)) or "index"
    query = f" ({_name(url.query.decode())})" if url.query else ""
    return str(PurePosixPath(*folders, f"{stem}{query}{ending}"))


def link_within(target: str, address: str, folder: str) -> str:
    """A page's link as a path in the workspace. One to another site stays an address, and so names no file."""
    base = httpx.URL(address)
    for url in sound_ones([target], base):
        if page_of(url) != page_of(base):
            return quote(f"/{folder}/{page_name(url)}") if site_of(url) == site_of(base) else str(url)
    return ""


def _name(part: str) -> str:
    try:
        part = unquote(part, errors="strict")
    except UnicodeDecodeError:  # Old sites spell addresses in a code page.
        part = part.replace("%", "")
    return unicodedata.normalize("NFC", _NOT_IN_A_NAME.sub("-", part))[:_LONGEST_NAME].strip(". ")
