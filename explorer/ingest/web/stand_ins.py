"""What a site sends in place of a page, and calls a success: a sign-in form, its front page, a notice or nothing."""

import re
from urllib.parse import unquote

import httpx

from explorer.ingest.readers.source import Refusal
from explorer.ingest.sources.stamps import hash_of
from explorer.ingest.web.fetching import Reply
from explorer.ingest.web.pages import Page

_GATE = re.compile(r"/(?:(?:log|sign)[_-]?[io]n|auth|subscribe|consent|\w*captcha)(?![\w-])", re.IGNORECASE)
_FRONT_NAMES = ("", "index", "home", "default", "main")


def has_moved(page: Page, reply: Reply) -> bool:
    """Whether the redirect of a kept page leads to that very page."""
    asked = httpx.URL(page.url)
    is_named_alike = _name(asked) == _name(reply.url) and asked.query == reply.url.query and not reply.is_detour
    return is_named_alike or hash_of(reply.body) == page.content


def refuse_stand_in(page: Page, reply: Reply) -> None:
    """`page` is as it was before this reply."""
    if not page.content:
        if _is_turned_away(httpx.URL(page.url), reply):
            raise Refusal(
                "locked",
                "It leads to a sign-in or to the front page, {address}. Save the page from a browser.",
                address=reply.url,
            )
    elif reply.status == 200 and not reply.body.strip():
        raise Refusal("failed", "What the site sent is damaged or incomplete.")
    elif _is_html(reply) and not page.path.lower().endswith((".html", ".htm")) and hash_of(reply.body) != page.content:
        raise Refusal("failed", "The site now sends a web page in place of the file.")


def _is_turned_away(asked: httpx.URL, reply: Reply) -> bool:
    """A form under any name gives itself away by noting where to send the reader back."""
    if reply.url.path == asked.path:
        return False
    notes_the_way_back = reply.is_detour and asked.path != "/" and asked.path in unquote(reply.url.query.decode())
    is_front_page = reply.url.raw_path == b"/" and _name(asked).lower() not in _FRONT_NAMES
    return notes_the_way_back or is_front_page or bool(_GATE.search(reply.url.path) and not _GATE.search(asked.path))


def _is_html(reply: Reply) -> bool:
    return "html" in reply.media_type and b"<html" in reply.body[:4096].lower()


def _name(url: httpx.URL) -> str:
    return url.path.rstrip("/").rpartition("/")[2].partition(".")[0]
