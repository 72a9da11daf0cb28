"""The pages as they were fetched. They are kept in the workspace, so that it can read them again with no network."""

import base64
import zlib
from collections.abc import Collection
from dataclasses import dataclass

from explorer.messages import StoredMessage
from explorer.model.parsed import State
from explorer.store.codec import decode, encode
from explorer.store.protocol import Record, RecordStore
from explorer.text import stable_id

_PAGE, _ORIGINAL, _SITEMAP = "web-page", "web-original", "web-sitemap"


@dataclass(frozen=True, slots=True)
class Page:
    """`url` is where the `content`, which is a hash, came from on the day `fetched`. With none, `reason` says why.

    `typed_on` are the machines whose user gave its address. Only there may it lie inside the user's own network.
    `listed` is the time of change that its `sitemap` gave. One that `is_forgotten` is not taken from a sitemap again.
    """

    path: str
    url: str
    typed_on: tuple[str, ...] = ()
    sitemap: str = ""
    listed: str = ""
    content: str = ""
    charset: str | None = None
    fetched: str | None = None
    published: str | None = None
    etag: str = ""
    last_modified: str = ""
    state: State = "failed"
    reason: StoredMessage = ""
    is_forgotten: bool = False
    aliases: tuple[str, ...] = ()
    """Addresses that redirect to it for good, as `page_of` spells them."""

    @property
    def folder(self) -> str:
        return self.path.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Sitemap:
    url: str
    most_pages: int
    typed_on: tuple[str, ...] = ()


class Pages:
    def __init__(self, records: RecordStore) -> None:
        self._records = records

    def all(self) -> list[Page]:
        return sorted((decode(Page, record.value) for record in self._records.find(_PAGE)), key=lambda page: page.path)

    def put(self, page: Page, original: bytes | None = None) -> None:
        records = [Record(_PAGE, stable_id(page.path), encode(page))]
        if original is not None:
            records.append(Record(_ORIGINAL, stable_id(page.path), base64.b64encode(zlib.compress(original)).decode()))
        self._records.put(records)

    def original(self, path: str) -> bytes | None:
        packed = self._records.get(_ORIGINAL, stable_id(path))
        return None if packed is None else zlib.decompress(base64.b64decode(packed))

    def remove(self, pages: Collection[Page]) -> None:
        for kind in (_PAGE, _ORIGINAL):
            self._records.delete(kind, [stable_id(page.path) for page in pages])

    def sitemaps(self) -> list[Sitemap]:
        return [decode(Sitemap, record.value) for record in self._records.find(_SITEMAP)]

    def put_sitemap(self, sitemap: Sitemap) -> None:
        self._records.put([Record(_SITEMAP, stable_id(sitemap.url), encode(sitemap))])

    def remove_sitemaps(self, sitemaps: Collection[Sitemap]) -> None:
        self._records.delete(_SITEMAP, [stable_id(sitemap.url) for sitemap in sitemaps])
