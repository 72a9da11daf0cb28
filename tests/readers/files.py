"""Small files built for the tests, and a compact view of what was read from them."""

import io
import struct
import zipfile
from itertools import pairwise
from pathlib import PurePosixPath

from explorer.ingest.readers import read
from explorer.ingest.readers.dispatch import read_source
from explorer.ingest.readers.members import members, opened
from explorer.ingest.readers.source import Refusal, Source
from explorer.model.parsed import Parsed


def parse(folder, name, content):
    """Read the content as a file, and check what every reader promises about offsets."""
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    parsed = read(path)
    assert all(0 <= block.start < block.end <= len(parsed.text) for block in parsed.blocks)
    assert all(before.end <= after.start for before, after in pairwise(parsed.blocks))
    assert all(block.start <= a <= b <= block.end for block in parsed.blocks for a, b in block.cells)
    assert all(0 <= mark.start < mark.end <= len(parsed.text) for mark in parsed.marks)
    assert list(parsed.page_starts) == sorted(parsed.page_starts)
    assert (parsed.state == "indexed" and bool(parsed.blocks)) == (parsed.reason is None)
    return parsed


def unpack(name, content):
    """Every document that the file yields, by path, in the order in which they come."""

    def walk(source, path):
        parsed = read_source(source)
        for member in members(source):
            try:
                yield from walk(opened(source, member), f"{path}/{member.name}")
            except Refusal as refusal:
                yield f"{path}/{member.name}", Parsed(state=refusal.state, reason=refusal.reason)
        yield path, parsed

    data = content.encode() if isinstance(content, str) else content
    return dict(walk(Source(name, io.BytesIO(data), len(data), lambda: None), name))


def texts(documents):
    return {path: parsed.text for path, parsed in documents.items()}


def outline(parsed):
    return [f"{block.kind}{block.level or ''}: {parsed.text[block.start : block.end]}" for block in parsed.blocks]


def marks(parsed):
    return [(mark.kind, parsed.text[mark.start : mark.end], mark.target) for mark in parsed.marks]


def page_of(parsed, phrase):
    return parsed.page_at(parsed.text.index(phrase))


def saved(document, *arguments, **options):
    stream = io.BytesIO()
    document.save(stream, *arguments, **options)
    return stream.getvalue()


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relations(**targets):
    found = (f'<Relationship Id="{kind}" Type="http://x/{kind}" Target="{part}"/>' for kind, part in targets.items())
    return f"<Relationships>{''.join(found)}</Relationships>"


def at(x, y, text, size=10, bold=False):
    """A PDF instruction to print the text, with y measured from the top of the page."""
    return f"BT /{'B' if bold else 'R'} {size} Tf {x} {792 - y} Td ({text}) Tj ET\n"


def column(x, y, lines):
    return "".join(at(x, y + 12 * index, line) for index, line in enumerate(lines))


def pdf(*pages, trailer="", annotations=""):
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
            f"/Annots[{annotations}]/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    parts, size, table = ["%PDF-1.4\n"], 9, ["0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        size += len(parts[-1])
    parts += [f"xref\n0 {len(table)}\n", *table, f"trailer\n<</Size {len(table)}/Root 1 0 R{trailer}>>\n"]
    return "".join([*parts, f"startxref\n{size}\n%%EOF"]).encode("cp1252")


def compound(streams):
    """A compound file. Slashes in a stream's name make storages."""
    end, free = -2, -1
    fat, mini_fat, sectors, mini_stream = [], [], [], []

    def chained(data, table, blocks, size):
        first, count = len(table), -(-len(data) // size)
        table += [*range(first + 1, first + count), end][:count]
        blocks.append(data.ljust(count * size, b"\0"))
        return first if count else end

    names = ["", *sorted({*streams, *(str(up) for name in streams for up in PurePosixPath(name).parents[:-1])})]
    starts = {
        name: chained(data, mini_fat, mini_stream, 64) if len(data) < 4096 else chained(data, fat, sectors, 512)
        for name, data in streams.items()
    }
    sizes = {name: len(data) for name, data in streams.items()} | {"": 64 * len(mini_fat)}
    starts[""] = chained(b"".join(mini_stream), fat, sectors, 512)
    mini_table = chained(struct.pack(f"<{len(mini_fat)}i", *mini_fat), fat, sectors, 512)
    directory = b""
    for index, name in enumerate(names):
        parent, _, own = name.rpartition("/")
        later = [(number, other.rpartition("/")[0]) for number, other in enumerate(names) if number > index]
        sibling = next((number for number, above in later if name and above == parent), free)
        child = next((number for number, above in later if above == name), free)
        label, kind = (own or "Root Entry").encode("utf-16-le"), 2 if name in streams else 1 if name else 5
        place = starts.get(name, 0), sizes.get(name, 0)
        directory += struct.pack("<64sHBB3i36xiQ", label, len(label) + 2, kind, 1, free, sibling, child, *place)
    first_entry = chained(directory, fat, sectors, 512)
    tables = list(range(len(fat), len(fat) + len(fat) // 127 + 1))
    fat += [-3] * len(tables)
    counts = 0, len(tables), first_entry, 0, 4096, mini_table, -(-len(mini_fat) // 128), end, 0, *tables
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        f"<16x5H6x{len(counts)}i", 0x3E, 3, 0xFFFE, 9, 6, *counts
    )
    allocation = struct.pack(f"<{len(fat)}i", *fat).ljust(512 * len(tables), b"\xff")
    return header.ljust(512, b"\xff") + b"".join(sectors) + allocation
