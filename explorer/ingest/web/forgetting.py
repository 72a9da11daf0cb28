"""Stops following a page, a sitemap or a whole site."""

from dataclasses import dataclass

import httpx

from explorer.errors import InputError
from explorer.index_settings import is_at
from explorer.ingest.sources import Source, Sources
from explorer.ingest.web.addresses import page_of, parsed, site_of
from explorer.ingest.web.pages import Page, Pages, Sitemap


@dataclass(frozen=True, slots=True)
class Parting:
    """What leaves. If it `is_whole`, nothing of the site stays."""

    source: Source
    pages: list[Page]
    sitemaps: list[Sitemap]
    is_whole: bool

    def holds(self, document: str) -> bool:
        return any(is_at(document, page.path) for page in self.pages)

    def carry_out(self, kept: Pages) -> None:
        kept.remove_sitemaps(self.sitemaps)
        kept.remove(self.pages)
        if not self.sitemaps and parting_with_site(kept, self.source).sitemaps:
            for page in self.pages:
                kept.put(Page(page.path, page.url, sitemap=page.sitemap, is_forgotten=True, aliases=page.aliases))


def parting_with_site(kept: Pages, source: Source) -> Parting:
    pages = [page for page in kept.all() if page.folder == source.prefix]
    return Parting(source, pages, [s for s in kept.sitemaps() if site_of(httpx.URL(s.url)) == source.site], True)


def parting_at(kept: Pages, sources: Sources, address: str) -> Parting:
    """A sitemap takes the pages that it brought. A site's bare address, if it is no page or sitemap, takes all."""
    url = parsed(address)
    if source := next((source for source in sources.all if source.site == site_of(url)), None):
        site = parting_with_site(kept, source)
        sitemaps = [each for each in site.sitemaps if page_of(httpx.URL(each.url)) == page_of(url)]
        pages = [page for page in site.pages if page.sitemap in {each.url for each in sitemaps}]
        if not sitemaps:
            pages = [page for page in site.pages if page_of(url) in (page_of(httpx.URL(page.url)), *page.aliases)]
        if pages or sitemaps:
            stays = len(sitemaps) < len(site.sitemaps) or any(not p.is_forgotten for p in {*site.pages} - {*pages})
            return Parting(source, pages, sitemaps, False) if stays else site
        if url.raw_path == b"/":
            return site
    raise InputError("{address} is not a page or a sitemap of this workspace.", address=url)
