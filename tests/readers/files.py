"""Small files built for the tests, and a compact view of what was read from them."""

import io
import struct
import zipfile
from itertools import pairwise

from explorer.ingest.readers import read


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
    assert (parsed.state == "indexed") == (parsed.reason is None)
    return parsed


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
    """A compound file of streams of 4,096 bytes each, the least that needs no second allocation table."""
    end, free = -2, -1
    chains = [-3, end]
    entries = [("Root Entry", 5, free, 1, end, 0)]
    for index, name in enumerate(streams, 1):
        entries.append((name, 2, index + 1 if index < len(streams) else free, free, len(chains), 4096))
        chains += [*range(len(chains) + 1, len(chains) + 8), end]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    directory = b"".join(
        struct.pack("<64sHBB3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest)
        for name, kind, *rest in entries
    )
    allocation = struct.pack(f"<{len(chains)}i", *chains)
    data = b"".join(stream.ljust(4096, b"\0") for stream in streams.values())
    return header.ljust(512, b"\xff") + allocation.ljust(512, b"\xff") + directory.ljust(512, b"\0") + data
