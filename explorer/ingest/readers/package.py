"""ZIP packages: Office Open XML, OpenDocument and EPUB. Parts are read within a limit on their unpacked size."""

import posixpath
import zipfile
from dataclasses import replace
from importlib import import_module
from typing import Any
from urllib.parse import unquote

from lxml import etree

from explorer.ingest.readers.archive import read_zip
from explorer.ingest.readers.metadata import created_on
from explorer.ingest.readers.skipping import own_file_refusal
from explorer.ingest.readers.source import MAX_MARKUP_BYTES, MAX_UNPACKED_BYTES, Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed
from explorer.settings import PRODUCT_NAME

_OFFICE_READERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    """Entities are never expanded, and nothing outside the file is fetched."""
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        encoding=encoding,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise Refusal.too_deep() from None
        raise
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def name_of(element: Any) -> str:
    """Elements and attributes are matched by local name, so strict and transitional OOXML read alike."""
    name: str = element.tag.rpartition("}")[2]
    return name


def attribute(element: Any, name: str, default: str = "") -> str:
    """A namespaced attribute wins over a plain one of the same name."""
    if element is None:
        return default
    suffix = "}" + name
    return str(next((value for key, value in element.items() if key.endswith(suffix)), element.get(name, default)))


def value_at(parent: Any, path: str, default: str = "") -> str:
    """Word keeps most settings in the `val` of a child element."""
    return attribute(None if parent is None else parent.find(path), "val", default)


class Package:
    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            self.archive = zipfile.ZipFile(source.stream)
        except zipfile.BadZipFile:
            raise Refusal.damaged(Message("its table of contents is missing")) from None
        self.parts = {info.filename.replace("\\", "/").lower(): info for info in self.archive.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.parts

    def count(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise Refusal.over_limit(Message("Unpacked, the file"), MAX_UNPACKED_BYTES)

    def data(self, name: str) -> bytes:
        if name not in self:
            raise Refusal.damaged(Message("its part {name} is missing", name=name))
        info = self.parts[name.lower()]
        if info.flag_bits & 1:
            raise Refusal.locked()
        self.count(info.file_size)
        self.source.alive()
        with self.archive.open(info) as part:
            return part.read(info.file_size + 1)

    def xml(self, name: str) -> Any:
        if name in self and self.parts[name.lower()].file_size > MAX_MARKUP_BYTES:
            raise Refusal.over_limit(Message("Unpacked, the file"), MAX_MARKUP_BYTES)
        return parse_xml(self.data(name))

    def optional_xml(self, name: str) -> Any:
        return self.xml(name) if name in self else etree.Element("missing")

    def relations(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the type of each relation and its target: a part's name, or an outside address as written."""
        folder, name = posixpath.split(part)
        found = {}
        for relation in self.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = relation.get("Target", "")
            if relation.get("TargetMode") != "External":
                target = resolve(part, target)
            found[relation.get("Id")] = (relation.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, part: str, kind: str) -> str:
        return next((target for found, target in self.relations(part).values() if found == kind), "")

    def title(self) -> str:
        return str(self.optional_xml("docProps/core.xml").findtext("{*}title") or "")


def resolve(part: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(target))).lstrip("/")


def read(source: Source) -> Parsed:
    package = Package(source)
    main = package.related("", "officeDocument")
    if main.endswith(".bin"):
        raise Refusal("unsupported", "Binary workbooks are not read. Save it as XLSX.")
    if "META-INF/container.xml" in package:
        reader = "epub"
    elif "content.xml" in package and ("mimetype" in package or source.suffix != ".zip"):
        reader = "opendocument"
    elif main.partition("/")[0] in _OFFICE_READERS:
        reader = _OFFICE_READERS[main.partition("/")[0]]
    elif source.suffix in (".docx", ".xlsx", ".pptx", ".odt", ".epub"):
        raise Refusal.damaged(Message("its main part is missing"))
    elif main or source.suffix in (".pages", ".numbers", ".xps"):
        raise Refusal("unsupported", "This kind of document is not read. Export it as PDF.")
    else:
        return read_zip(source, package.archive)
    if package.optional_xml("docProps/core.xml").findtext("{*}creator") == PRODUCT_NAME:
        raise own_file_refusal()
    parsed: Parsed = import_module(f"{__package__}.{reader}").read_package(package, main)
    created = package.optional_xml("docProps/core.xml").findtext("{*}created")
    created = created or package.optional_xml("meta.xml").findtext("{*}meta/{*}creation-date")
    return replace(parsed, created=created_on(created))
