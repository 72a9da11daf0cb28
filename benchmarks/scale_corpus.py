"""A generated folder and its workspace, of any size, grown around the real passages of a question set.

The generated text is the real text with its rarer names spelt anew, so words keep their frequencies and common names
recur throughout. One such *tile* is really read. Each further tile is a copy of its files and its rows in yet another
spelling, at a tenth of the cost: a recurring name stays one node, whose counts are summed. Generated vectors are noisy
copies of real ones, so they lie in clusters.
"""

import random
import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import islice, product
from pathlib import Path

import numpy as np

from explorer import Workspace
from explorer.ingest.sources.stamps import Stamp, hash_of, signature_of
from explorer.model.evidence import BLOCK_LENGTH, DocumentEvidence, block_of, document_form
from explorer.store.sqlite import SqliteStore
from explorer.text import stable_id

_CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}\b")
_MARK = "qxz"
_SPELLINGS = ["".join(letters) for letters in product("bdfklmnprtvz", "aeiou", "bcdklnprtz")]
_RECURRING = 10
_NAMING_SHARE = 0.12
_LONGEST_PASSAGE = 900
_FILES_A_COPY = 200
_NOISE = 0.02

_NUMBERED = {
    "documents": {"number": "documents"},
    "texts": {"document": "documents"},
    "passages": {"number": "passages", "document": "documents"},
    "search_entries": {"passage": "passages"},
    "passage_words": {"rowid": "passages"},
    "names": {"number": "names", "document": "documents"},
    "mentions": {"name": "names", "passage": "passages"},
    "statements": {"number": "statements", "subject": "names", "object": "names", "passage": "passages"},
    "nodes": {},
    "node_keys": {},
    "relations": {},
}
"""The tables that are copied, each with the columns that hold the numbers of a table's rows."""
_RENAMED = {"id", "node", "form", "stands_for", "source", "target", "digest", "text_digest", "stamp"}
_IF_THERE = {
    "nodes": "UPDATE SET mentions = mentions + excluded.mentions, documents = documents + excluded.documents, "
    "importance = importance + excluded.importance",
    "relations": "UPDATE SET support = support + excluded.support",
    "node_keys": "NOTHING",
}


def grow(real: list[dict], scored: Path, place: Path, files: int, passages: int) -> None:
    """Makes `place`/docs and `place`/scored.graph, from those of the real set at `scored`, with these totals at least.

    Generated files are mostly short and a few very long. One in 200 is a copy of another.
    """
    tile = _read_tile(real, place / "tile", (passages - len(real)) / (files - len(real)))
    shutil.rmtree(place / "docs", ignore_errors=True)
    shutil.copytree(scored.with_name("docs"), place / "docs")
    file = Path(shutil.copy(scored, place))
    with Workspace(file) as workspace:
        workspace.relocate(workspace.sources()[0], place / "docs")
        workspace.ingest(vectors=False)
    with closing(sqlite3.connect(file, isolation_level=None)) as sql:
        sql.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -3000000")
        sql.execute("ATTACH ? AS tile", (str(place / "tile" / "tile.graph"),))
        sql.execute("BEGIN")
        models = np.stack([np.frombuffer(blob, "<f4") for (blob,) in sql.execute("SELECT vector FROM main.vectors")])
        for number, spelling in enumerate(_SPELLINGS):
            last = {t: sql.execute(f"SELECT max(number) FROM {t}").fetchone()[0] for t in ("documents", "passages")}
            if last["documents"] >= files and last["passages"] >= passages:
                break
            new = _write_files(tile, place, spelling) | _new_ids(sql, tile, spelling, number)
            sql.create_function("renamed", 1, lambda old, new=new: new.get(old, old), deterministic=True)
            _copy_rows(sql, spelling)
            digests = dict.fromkeys(new[passage.digest] for evidence in tile for passage in evidence.passages)
            _add_vectors(sql, list(digests), models, np.random.default_rng(number))
        sql.execute("UPDATE main.state SET last_document = :documents, last_passage = :passages", last)
        sql.commit()
        sql.executescript("DETACH tile; PRAGMA journal_mode = WAL")


def _read_tile(real: list[dict], place: Path, passages_a_file: float) -> list[DocumentEvidence]:
    chance, text, kept = random.Random(0), "", _kept_words(real)
    sources = [passage for passage in real if len(passage["text"]) <= _LONGEST_PASSAGE]
    chance.shuffle(sources)
    files = round(len(sources) / passages_a_file)
    further = Counter(
        chance.choices(range(files), [chance.lognormvariate(0, 1.6) for _ in range(files)], k=len(sources) - files)
    )
    (folder := place / "docs" / _MARK).mkdir(parents=True, exist_ok=True)
    unused = iter(sources)
    for number in range(files):
        if number % _FILES_A_COPY != 1:
            text = _text(list(islice(unused, 1 + further[number])), kept, chance)
        (folder / f"{_MARK}{number:04}.md").write_bytes(text.encode())
    with Workspace(place / "tile.graph") as workspace:
        workspace.ingest(folder.parent, vectors=False)
    with closing(SqliteStore(place / "tile.graph")) as store:
        return store.evidence.load([document.path for document in store.evidence.documents()])


def _kept_words(real: list[dict]) -> set[str]:
    holders = Counter(word for passage in real for word in set(_CAPITALISED.findall(passage["text"])))
    ordinary = {word.title() for passage in real for word in passage["text"].split() if word.islower()}
    return ordinary | {word for word, count in holders.items() if count >= _RECURRING}


def _text(passages: list[dict], kept: set[str], chance: random.Random) -> str:
    """After the opening few passages keep their capitals: long papers have three names a passage, Wikipedia nine."""

    def marked(text: str) -> str:
        return _CAPITALISED.sub(lambda word: word[0] if word[0] in kept else word[0][:2] + _MARK + word[0][2:], text)

    sections = []
    for place, passage in enumerate(passages):
        title, text = marked(passage["title"]), marked(passage["text"])
        if place and chance.random() > _NAMING_SHARE:
            title, text = title.capitalize(), text.lower()
        elif not place and _MARK not in title:
            title += f" {_MARK}"
        sections.append(f"{'##' if place else '#'} {title}\n\n{text}\n")
    return "\n".join(sections)


def _write_files(tile: list[DocumentEvidence], place: Path, spelling: str) -> dict[str, str]:
    """Returns the new stamps by the old."""
    (place / "docs" / spelling).mkdir(exist_ok=True)
    stamps = {}
    for document in (evidence.document for evidence in tile):
        content = (place / "tile" / "docs" / document.path).read_bytes().replace(_MARK.encode(), spelling.encode())
        (file := place / "docs" / document.path.replace(_MARK, spelling)).write_bytes(content)
        version = Stamp.parse(document.stamp).version
        stamps[document.stamp] = str(Stamp(version, hash_of(content), signature_of(file.stat())))
    return stamps


def _new_ids(sql: sqlite3.Connection, tile: list[DocumentEvidence], spelling: str, number: int) -> dict[str, str]:
    """For all but the names that recur. Ids that shared a block still do."""
    paths = [evidence.document.path for evidence in tile]
    blocks = {block_of(document_form(path)): block_of(document_form(path.replace(_MARK, spelling))) for path in paths}
    passages = [passage for evidence in tile for passage in evidence.passages]
    own = sql.execute(
        """SELECT form FROM tile.names WHERE role != 'entity' OR instr(key, ?)
        UNION SELECT stands_for FROM tile.names WHERE role != 'entity'
        UNION SELECT id FROM tile.passages UNION SELECT text_digest FROM tile.documents""",
        (_MARK,),
    )
    new = {
        old: blocks.get(block_of(old), f"{number:03x}{old[3:BLOCK_LENGTH]}") + old[BLOCK_LENGTH:]
        for (old,) in own
        if old
    }
    return new | {p.digest: stable_id(p.embedded_text.replace(_MARK, spelling), length=24) for p in passages}


def _copy_rows(sql: sqlite3.Connection, spelling: str) -> None:
    """No text changes its length, so every offset holds."""
    numbered = [table for table, own in _NUMBERED.items() if "number" in own]
    last = {table: sql.execute(f"SELECT max(number) FROM main.{table}").fetchone()[0] for table in numbered}
    for table, numbers in _NUMBERED.items():
        values = {}
        for name, kind in sql.execute("SELECT name, type FROM pragma_table_info(?)", (table,)):
            respelt = f"replace({name}, '{_MARK}', '{spelling}')" if kind in ("TEXT", "") else name
            values[name] = f"renamed({name})" if name in _RENAMED else respelt
        values |= {name: f"{name} + {last[of]}" for name, of in numbers.items()}
        if table == "relations":  # One with no direction runs from the lesser id.
            for end, pick in (("source", "min"), ("target", "max")):
                values[end] = f"iif(type = 'related', {pick}(renamed(source), renamed(target)), renamed({end}))"
        copy = f"INSERT INTO main.{table} ({', '.join(values)}) SELECT {', '.join(values.values())} FROM tile.{table}"
        sql.execute(f"{copy} WHERE 1 ON CONFLICT DO {_IF_THERE[table]}" if table in _IF_THERE else copy)


def _add_vectors(sql: sqlite3.Connection, digests: list[str], models: np.ndarray, noise: np.random.Generator) -> None:
    vectors = models[noise.integers(len(models), size=len(digests))]
    vectors += _NOISE * noise.standard_normal(vectors.shape, np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = zip(digests, map(np.ndarray.tobytes, vectors), strict=True)
    sql.executemany("INSERT OR IGNORE INTO main.vectors VALUES (NULL, ?, ?)", rows)
