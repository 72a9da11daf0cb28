"""EPUB books: the chapters in reading order, without the navigation page."""

from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.metadata import iso_date, trusted_title
from explorer.ingest.readers.package import Package, attribute, resolve
from explorer.ingest.readers.source import Refusal
from explorer.ingest.readers.webpage import add_fragment, decode_markup
from explorer.messages import Message
from explorer.model.parsed import Parsed


def read_package(package: Package, main: str) -> Parsed:
    main = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = package.xml(main)
    items = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
    ciphers = package.optional_xml("META-INF/encryption.xml").iter("{*}CipherReference")
    encrypted = {resolve("", cipher.get("URI", "")) for cipher in ciphers}
    builder = Builder(package.source.alive)
    for entry in book.iterfind("{*}spine/{*}itemref"):
        item = items.get(entry.get("idref"))
        if (
            item is None
            or "nav" in item.get("properties", "").split()
            or item.get("media-type", "").startswith("image")
        ):
            continue
        part = resolve(main, item.get("href", ""))
        if part in encrypted:
            raise Refusal("locked", "The book is copy-protected (DRM). Use a copy without protection.")
        if part in package:
            add_fragment(builder, decode_markup(package.data(part)).text)
        else:
            builder.problems.append(Message("The chapter {name} is missing. Get another copy of the book.", name=part))
    return builder.finish(
        title=trusted_title(book.findtext("{*}metadata//{*}title")),
        date=iso_date(book.findtext("{*}metadata//{*}date")),
    )
