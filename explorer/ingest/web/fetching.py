"""A polite visitor of one site: it obeys robots.txt, keeps its pace, and follows no redirect that leaves."""

import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from http.cookiejar import CookieJar

import httpx
from protego import Protego
from socksio import SOCKSError

from explorer.errors import InputError, first_line
from explorer.ingest.readers.source import MB, Refusal
from explorer.ingest.web import network
from explorer.ingest.web.addresses import parsed, site_of
from explorer.llm.failures import retry_after
from explorer.llm.line import Line, listen
from explorer.llm.network import client_for, proxy_for
from explorer.settings import APP_NAME

LARGEST_PAGE = 20 * MB
_LARGEST_ROBOTS = 2 * MB
_MOST_REDIRECTS = 8
_MOST_FAULTS_IN_A_ROW = 5
_SILENT_SECONDS, _WHOLE_SECONDS, _LONGEST_WAIT_SECONDS = 20, 120, 60
_HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; {APP_NAME})", "Accept-Encoding": "gzip"}
_BUSY = (429, 503)


@dataclass(frozen=True, slots=True)
class Reply:
    """It `is_detour` if a temporary redirect led to it."""

    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes = b""
    charset: str | None = None
    is_detour: bool = False

    @property
    def media_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()

    def refusal(self) -> Refusal:
        said = f"{self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()
        if self.status in (401, 402, 403):
            return Refusal(
                "locked", "The site does not let us in ({status}). Save the page from a browser.", status=said
            )
        return Refusal("failed", "The site answered {status}.", status=said)


class Visitor:
    """Its methods raise a `Refusal` that says why there is no reply. `heartbeat` may raise to stop it.

    Without `trusted`, it connects to public addresses alone. The site `is_alive` once it has served anything.
    """

    def __init__(self, pace: float, heartbeat: Callable[[], None], *, trusted: bool) -> None:
        self._pace, self._heartbeat, self._trusted = pace, heartbeat, trusted
        self._robots: dict[httpx.URL, Protego | Refusal] = {}
        self._cookies = CookieJar()
        self._last_request, self._faults = float("-inf"), 0
        self._gave_up: Refusal | None = None
        self._delay = 0.0
        self.is_alive, self.received = False, 0

    def get(self, url: httpx.URL, conditions: Mapping[str, str] | None = None, limit: int = LARGEST_PAGE) -> Reply:
        if self._delay > _LONGEST_WAIT_SECONDS:
            raise Refusal(
                "failed", "The site asks for {seconds:g} s between pages, so a run takes one.", seconds=self._delay
            )
        return self._follow(url, conditions or {}, limit, self._obey)

    def begin_pages(self) -> None:
        """A sitemap that was read does not count as the one page that a run takes from a slow site."""
        self._delay = 0.0

    def robots(self, url: httpx.URL) -> Protego:
        """As RFC 9309 has it, a missing file allows everything, and one that cannot be had allows nothing."""
        file = url.copy_with(raw_path=b"/robots.txt")
        if file not in self._robots:
            try:
                reply = self._follow(file, {}, _LARGEST_ROBOTS, lambda _: None)
                if reply.status >= 500 or reply.status == 429:
                    raise Refusal("failed", "Its robots.txt cannot be read. {reason}", reason=reply.refusal().reason)
                self._robots[file] = Protego.parse(reply.body.decode("utf-8-sig", "replace"))
            except Refusal as refusal:
                self._robots[file] = refusal
        if isinstance(rules := self._robots[file], Refusal):
            raise rules
        return rules

    def is_closed(self, url: httpx.URL) -> bool:
        """Whether robots.txt is known to forbid it."""
        with suppress(Refusal):
            return not self.robots(url).can_fetch(str(url), APP_NAME)
        return False

    def _obey(self, url: httpx.URL) -> None:
        rules = self.robots(url)
        if not rules.can_fetch(str(url), APP_NAME):
            raise Refusal("unsupported", "Skipped: the site's robots.txt does not allow programs to read it.")
        self._delay = max(self._delay, rules.crawl_delay(APP_NAME) or 0)
        if self._delay <= _LONGEST_WAIT_SECONDS:
            self._pace = max(self._pace, self._delay)

    def _follow(
        self, url: httpx.URL, conditions: Mapping[str, str], limit: int, check: Callable[[httpx.URL], None]
    ) -> Reply:
        is_detour = False
        for _ in range(_MOST_REDIRECTS):
            check(url)
            reply = self._patiently(url, conditions, limit)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return replace(reply, is_detour=is_detour)
            try:
                target = parsed(reply.headers["location"], url)
            except InputError as error:
                raise Refusal("failed", "Its redirect was not followed. {reason}", reason=error) from None
            if site_of(target) != site_of(url):
                raise Refusal(
                    "unsupported",
                    "It leads to another site, {address}. To have that read, add its own address.",
                    address=target,
                )
            url, is_detour = target, is_detour or reply.status not in (301, 308)
        raise Refusal("failed", "Its redirects go round in a circle.")

    def _patiently(self, url: httpx.URL, conditions: Mapping[str, str], limit: int) -> Reply:
        """A busy site is asked once more, when it says. One that stays busy, or keeps failing, is left alone."""
        reply = self._request(url, conditions, limit)
        if reply.status in _BUSY and (seconds := retry_after(reply.headers.get("retry-after", ""))):
            if seconds <= _LONGEST_WAIT_SECONDS:
                self._wait(seconds)
                reply = self._request(url, conditions, limit)
            self._gave_up = reply.refusal() if reply.status in _BUSY else None
        if reply.status == 429:
            self._gave_up = reply.refusal()
        return reply

    def _request(self, url: httpx.URL, conditions: Mapping[str, str], limit: int) -> Reply:
        if self._gave_up:
            raise self._gave_up
        self._wait(self._pace)
        try:
            reply = self._heard(partial(self._exchange, url, conditions, limit))
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, OSError, UnicodeError) as error:
            refusal = Refusal("failed", "The site cannot be reached: {cause}.", cause=first_line(error).rstrip("."))
            self._count_fault(refusal)
            raise refusal from error
        finally:
            self._last_request = time.monotonic()
        if reply.status >= 500:
            self._count_fault(reply.refusal())
        else:
            self._faults = 0
        self.is_alive |= reply.status in (200, 304)
        return reply

    def _count_fault(self, refusal: Refusal) -> None:
        self._faults += 1
        self._gave_up = refusal if self._faults >= _MOST_FAULTS_IN_A_ROW else None

    def _wait(self, seconds: float) -> None:
        while (left := self._last_request + seconds - time.monotonic()) > 0:
            self._heartbeat()
            time.sleep(min(left, 0.2))

    def _heard(self, exchange: Callable[[Line], Iterator[Reply]]) -> Reply:
        deadline = time.monotonic() + _WHOLE_SECONDS
        with closing(listen(exchange)) as news:
            while not (reply := next(news)):
                self._heartbeat()
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
        return reply

    def _exchange(self, url: httpx.URL, conditions: Mapping[str, str], limit: int, line: Line) -> Iterator[Reply]:
        headers = {**_HEADERS, "Host": url.netloc.decode(), **conditions}
        places = self._places(url)
        extensions = {"trace": line.trace, **({} if places == [url] else {"sni_hostname": url.raw_host.decode()})}
        with client_for(str(url), headers=headers, timeout=_SILENT_SECONDS, cookies=self._cookies) as client:
            for place in places:
                passed_over = () if place is places[-1] else (httpx.ConnectError, httpx.ConnectTimeout)
                with suppress(*passed_over), client.stream("GET", place, extensions=extensions) as response:
                    body = self._body(response, limit) if response.status_code == 200 else b""
                    yield Reply(url, response.status_code, response.headers, body, response.charset_encoding)
                    return

    def _places(self, url: httpx.URL) -> list[httpx.URL]:
        """The addresses that were checked are the ones connected to, since a name may change its answer."""
        if self._trusted:
            return [url]
        if not (found := network.public_addresses(url.raw_host.decode())):
            raise Refusal(
                "unsupported",
                "Skipped: it lies on this computer or its network, and you did not give its address yourself.",
            )
        return [url] if proxy_for(str(url)) else [url.copy_with(host=address) for address in found]

    def _body(self, response: httpx.Response, limit: int) -> bytes:
        if response.headers.get("content-type", "").startswith(("video/", "audio/")):
            raise Refusal("unsupported", "It is sound or video, not a document.")
        declared, body = response.headers.get("content-length", ""), bytearray()
        if declared.isdecimal() and int(declared) > limit:
            raise _too_large(limit)
        # httpx would unpack a few kilobytes into any size at all.
        for chunk in response.iter_raw():
            body += chunk
            self.received += len(chunk)
            if len(body) > limit:
                raise _too_large(limit)
        if response.headers.get("content-encoding", "").lower() not in ("gzip", "x-gzip", "deflate"):
            return bytes(body)
        whole = unpacked(bytes(body), limit)
        self.received += max(0, len(whole) - len(body))
        return whole


def unpacked(data: bytes, limit: int) -> bytes:
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    with suppress(zlib.error):
        if len(whole := unpacker.decompress(data, limit + 1)) > limit:
            raise _too_large(limit)
        if unpacker.eof:
            return whole
    raise Refusal("failed", "What the site sent is damaged or incomplete.")


def _too_large(limit: int) -> Refusal:
    return Refusal("too_large", "It is over the limit of {size:,} MB. Download it, and add the file.", size=limit // MB)
