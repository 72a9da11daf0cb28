"""Brings the kept pages in step with their sites."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from email.utils import parsedate_to_datetime
from itertools import count
from pathlib import PurePosixPath

import httpx

from explorer.errors import InputError
from explorer.ingest.readers.source import MB, Refusal
from explorer.ingest.sources import Source, Sources
from explorer.ingest.sources.removal import large_removal
from explorer.ingest.sources.stamps import hash_of
from explorer.ingest.web.addresses import page_name, page_of, parsed, site_of
from explorer.ingest.web.fetching import Reply, Visitor
from explorer.ingest.web.pages import Page, Pages, Sitemap
from explorer.ingest.web.sitemaps import list_pages
from explorer.ingest.web.stand_ins import has_moved, refuse_stand_in
from explorer.messages import Message
from explorer.model.evidence import Document
from explorer.model.web import MOST_PAGES, WebRequest
from explorer.progress import Progress, Report
from explorer.settings import installation_id

MOST_BYTES = 200 * MB
"""Of the pages of one site, in one run."""
_GONE = (404, 410)
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Errand:
    """`sitemap` listed it. One that `is_given` was named by the user just now."""

    url: httpx.URL
    is_typed: bool
    is_given: bool = False
    sitemap: str = ""
    listed: str = ""


@dataclass(slots=True)
class _Tally:
    """What one site's visit has to tell."""

    gone: dict[Page, Reply] = field(default_factory=dict)
    down: list[tuple[str, str]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


class Refresh:
    """One run. Each page is kept as it comes, so a stopped run loses nothing. The caller holds the writer's lock."""

    def __init__(self, pages: Pages, sources: Sources, request: WebRequest, report: Report) -> None:
        self._pages, self._sources, self._request, self._report = pages, sources, request, report
        self._known = {page_of(httpx.URL(page.url)): page for page in pages.all()}
        self._paths = {page.path for page in self._known.values()}
        self._forgotten = {key for key, page in self._known.items() if page.is_forgotten}
        self._targets = {alias: page.url for page in self._known.values() for alias in page.aliases}
        self._errands: dict[str, _Errand] = {}
        self._sitemaps: list[Sitemap] = []
        self._visitors: dict[tuple[str, bool], Visitor] = {}
        self._progress, self._machine = Progress("fetch"), installation_id()
        self.warnings: list[str] = []
        self.unconfirmed = 0

    def plan(self, *, everything: bool, retry: Collection[str]) -> None:
        """Reads the sitemaps, and changes nothing. `retry` has the paths of pages that could not be had."""
        request = self._request
        given = [parsed(address) for address in request.addresses]
        stored = {sitemap.url: sitemap for sitemap in self._pages.sitemaps()}
        for url in given:
            if request.sitemap or (request.is_typed and str(url) in stored):
                old = stored.get(str(url)) or Sitemap(str(url), MOST_PAGES)
                self._list(replace(old, typed_on=self._typed_on(old.typed_on, request.is_typed)), str(url) in stored)
            else:
                target = self._target(url)
                self._errands[page_of(target)] = _Errand(target, request.is_typed, is_given=True)
        for sitemap in stored.values() if everything else ():
            self._list(sitemap, is_followed=True)
        listed_by = {sitemap.url for sitemap in self._sitemaps}
        for key, page in self._known.items():
            is_due = everything or page.sitemap in listed_by or (page.path in retry and not page.content)
            if is_due and not page.is_forgotten:
                self._errands.setdefault(key, _Errand(httpx.URL(page.url), self._machine in page.typed_on))

    def follow(self) -> list[Source]:
        """The sources of the planned pages, adding any that are new."""
        sites = dict.fromkeys(site_of(errand.url) for errand in self._errands.values())
        sources = [self._sources.follow_site(site) for site in sites]
        for sitemap in self._sitemaps:
            self._pages.put_sitemap(sitemap)
        return sources

    def fetch(self, *, yes: bool) -> None:
        """New pages go first, so that runs which each reach the limit of bytes get to the end between them."""
        for visitor in self._visitors.values():
            visitor.begin_pages()
        by_site, done = defaultdict(list), count()
        for errand in sorted(self._errands.values(), key=self._has_content):
            by_site[site_of(errand.url)].append(errand)
        for site, errands in by_site.items():
            tally, before = _Tally(), self._received(site)
            for index, errand in enumerate(errands):
                if self._received(site) - before >= MOST_BYTES:
                    tally.left_out["bytes"] = len(errands) - index
                    break
                self._progress = Progress("fetch", next(done), len(self._errands), page_of(errand.url))
                self._report(self._progress)
                self._visit(errand, tally)
            self._remove_gone(site, tally, yes)
            self._tell(site, tally)

    def deserted(self) -> list[Source]:
        """The sites of which nothing is kept or followed."""
        folders = {page.folder for page in self._known.values()}
        listing = {site_of(httpx.URL(sitemap.url)) for sitemap in self._pages.sitemaps()}
        return [s for s in self._sources.all if s.site and s.prefix not in folders and s.site not in listing]

    def _list(self, sitemap: Sitemap, is_followed: bool) -> None:
        """What the limit and robots.txt leave out is told when the sitemap is named, not at every refresh."""
        is_named = bool(self._request.addresses)
        start, is_typed = httpx.URL(sitemap.url), self._machine in sitemap.typed_on
        sitemap = replace(sitemap, most_pages=self._request.most_pages or sitemap.most_pages)
        self._progress = Progress("fetch", detail=page_of(start))
        try:
            listing = list_pages(self._visitor(start, is_typed), start)
        except Refusal as refusal:
            failure = Message("No sitemap was read at {address}. {reason}", address=start, reason=refusal.reason)
            if not is_followed:
                raise InputError(failure) from None
            self.warnings.append(failure)
            self._sitemaps.append(sitemap)
            return
        self._sitemaps.append(sitemap)
        self.warnings += listing.warnings
        wanted = [listed for listed in listing.pages if not self._visitor(start, is_typed).is_closed(listed.url)]
        if is_named and (closed := len(listing.pages) - len(wanted)):
            self.warnings.append(
                Message("Pages of {site} that its robots.txt closes: {count:,}.", site=site_of(start), count=closed)
            )
        wanted = [listed._replace(url=self._target(listed.url)) for listed in wanted]
        wanted = [listed for listed in wanted if page_of(listed.url) not in self._forgotten]
        for url, changed in wanted[: sitemap.most_pages]:
            self._errands.setdefault(page_of(url), _Errand(url, is_typed, sitemap=sitemap.url, listed=changed))
        if is_named and len(wanted) > sitemap.most_pages:
            self.warnings.append(
                Message(
                    "{address} lists {total:,} pages, and the newest {count:,} were taken. For more, raise the limit.",
                    address=start,
                    total=len(wanted),
                    count=sitemap.most_pages,
                )
            )

    def _visit(self, errand: _Errand, tally: _Tally) -> None:
        old = self._known.get(page_of(errand.url))
        if old and old.content and _is_as_listed(old, errand.listed):
            return
        page = old or Page("", str(errand.url))
        page = replace(
            page,
            typed_on=self._typed_on(page.typed_on, errand.is_typed),
            sitemap=page.sitemap if old and not errand.is_given else errand.sitemap,
            is_forgotten=False,
        )
        validators = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
        conditions = {name: value for name, value in validators.items() if value and value.isascii()}
        try:
            reply = self._visitor(errand.url, errand.is_typed).get(errand.url, conditions)
            if reply.status in _GONE and old and (old.content or old.sitemap) and not reply.is_detour:
                tally.gone[old] = reply
            elif reply.status in _GONE and errand.sitemap and not old:
                tally.left_out["missing"] += 1
            elif reply.status != 200 and not (reply.status == 304 and page.content):
                raise reply.refusal()
            else:
                refuse_stand_in(page, reply)
                self._take(old, replace(page, listed=errand.listed), reply)
        except Refusal as refusal:
            if old and old.content:
                tally.down.append((old.url, refusal.reason))
            elif errand.is_given and not errand.is_typed:
                self.warnings.append(
                    Message("{address} was not saved. {reason}", address=errand.url, reason=refusal.reason)
                )
            elif refusal.state == "unsupported" and errand.sitemap and not old:
                tally.left_out["missing"] += 1
            else:
                path = page.path or self._free_path(errand.url, "")
                self._keep(old, replace(page, path=path, state=refusal.state, reason=refusal.reason))

    def _take(self, old: Page | None, page: Page, reply: Reply) -> None:
        if (asked := page_of(httpx.URL(page.url))) != page_of(reply.url):
            other = self._known.get(page_of(reply.url))
            if page.content and (other or not has_moved(page, reply)):
                raise Refusal("failed", "It now leads to {address}.", address=reply.url)
            if other:
                self._drop([old] if old else [])
                if other.is_forgotten and page.sitemap:
                    return
                typed_on = tuple(dict.fromkeys((*other.typed_on, *page.typed_on)))
                old, page = other, replace(other, typed_on=typed_on, is_forgotten=False)
            if not reply.is_detour:
                page = replace(page, aliases=tuple(dict.fromkeys((*page.aliases, asked))))
        if reply.status == 304:
            self._keep(old, replace(page, url=str(reply.url)))
            return
        if not page.content:
            self._paths.discard(page.path)
            page = replace(page, path=self._free_path(reply.url, reply.media_type))
        etag, modified = (reply.headers.get(name, "") for name in ("etag", "last-modified"))
        page = replace(page, url=str(reply.url), etag=etag, last_modified=modified)
        if (content := hash_of(reply.body)) == page.content:
            self._keep(old, page)
            return
        fresh = replace(page, content=content, charset=reply.charset, fetched=date.today().isoformat(), reason="")
        self._keep(old, replace(fresh, published=page.published or _last_changed(reply)), reply.body)

    def _keep(self, old: Page | None, page: Page, original: bytes | None = None) -> None:
        if page != old:
            self._pages.put(page, original)
        if old and old.path != page.path:
            self._drop([old])
        elif old:
            del self._known[page_of(httpx.URL(old.url))]
        self._known[page_of(httpx.URL(page.url))] = page
        self._paths.add(page.path)

    def _drop(self, pages: Collection[Page]) -> None:
        self._pages.remove(pages)
        for page in pages:
            self._known.pop(page_of(httpx.URL(page.url)), None)

    def _free_path(self, url: httpx.URL, media_type: str) -> str:
        path = PurePosixPath(self._sources.follow_site(site_of(url)).prefix, page_name(url, media_type))
        spellings = (str(path if n == 1 else path.with_stem(f"{path.stem} ({n})")) for n in count(1))
        return next(spelling for spelling in spellings if spelling not in self._paths)

    def _remove_gone(self, site: str, tally: _Tally, yes: bool) -> None:
        """A server that has lost its files says "not found" of everything."""
        is_alive = any(visitor.is_alive for (own, _), visitor in self._visitors.items() if own == site)
        gone = [page for page, reply in tally.gone.items() if is_alive or reply.status == 410 or not page.content]
        tally.down += [(page.url, reply.refusal().reason) for page, reply in tally.gone.items() if page not in gone]
        folder = self._sources.follow_site(site).prefix
        owned = [Document(p.path, "", "indexed") for p in self._known.values() if p.folder == folder and p.content]
        if not yes and (lost := large_removal(owned, {page.path for page in gone}, {})):
            self.unconfirmed += lost
            self.warnings.append(
                Message(
                    "{site} no longer has {count:,} of its {total:,} pages. They were kept: removing them needs a yes.",
                    site=site,
                    count=lost,
                    total=len(owned),
                )
            )
        else:
            self._drop(gone)

    def _tell(self, site: str, tally: _Tally) -> None:
        for address, reason in tally.down[:_MOST_NAMED]:
            self.warnings.append(Message("{address} was kept as it was. {reason}", address=address, reason=reason))
        counted = (
            Message(
                "More pages of {site} that were kept as they were: {count:,}.",
                site=site,
                count=len(tally.down[_MOST_NAMED:]),
            ),
            Message(
                "Pages that {site} lists and does not give: {count:,}.", site=site, count=tally.left_out["missing"]
            ),
            Message(
                "One run takes {size:,} MB from {site}. Pages left for the next: {count:,}.",
                size=MOST_BYTES // MB,
                site=site,
                count=tally.left_out["bytes"],
            ),
        )
        self.warnings += [message for message in counted if message.values["count"]]

    def _visitor(self, url: httpx.URL, is_typed: bool) -> Visitor:
        if (key := (site_of(url), is_typed)) not in self._visitors:
            self._visitors[key] = Visitor(self._request.pace, lambda: self._report(self._progress), trusted=is_typed)
        return self._visitors[key]

    def _received(self, site: str) -> int:
        return sum(visitor.received for trusted in (True, False) if (visitor := self._visitors.get((site, trusted))))

    def _target(self, url: httpx.URL) -> httpx.URL:
        return httpx.URL(self._targets.get(page_of(url), url)) if page_of(url) not in self._known else url

    def _has_content(self, errand: _Errand) -> bool:
        return bool((page := self._known.get(page_of(errand.url))) and page.content)

    def _typed_on(self, machines: Sequence[str], is_typed: bool) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*machines, self._machine] if is_typed else machines))


def _is_as_listed(page: Page, listed: str) -> bool:
    """A day with no time vouches for the page only once that day is over, wherever the site is."""
    is_over = len(listed) > len("2021-05-04") or listed < str(date.fromisoformat(page.fetched or "") - timedelta(1))
    return bool(listed) and listed == page.listed and is_over


def _last_changed(reply: Reply) -> str | None:
    """A page that is put together for each reader claims to have changed just now."""
    with suppress(KeyError, ValueError, TypeError):
        changed, now = (parsedate_to_datetime(reply.headers[name]) for name in ("last-modified", "date"))
        if now - changed > timedelta(1) and changed.year > 1990:
            return changed.date().isoformat()
    return None
