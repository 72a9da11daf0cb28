"""What makes an ingest cheaper must not change what it finds."""

import pickle
import random
import re
from contextlib import suppress
from functools import partial
from itertools import product

import pytest

from explorer import Workspace
from explorer.errors import InputError
from explorer.index_settings import IndexSettings
from explorer.ingest.analyse import analyse
from explorer.ingest.readers import decoding
from explorer.ingest.readers.plain import infer_blocks
from explorer.lang import LANGUAGES, sieve
from explorer.messages import Message
from explorer.model import packed as packing
from explorer.model.evidence import Name
from explorer.model.identifiers import Trait
from explorer.model.parsed import Parsed
from explorer.model.search import OWN_TAG, Filter
from explorer.store.index_entries import text_digest
from explorer.text import stable_id
from explorer.workspace.own_tags import index_own_tags

DATED = """On May 4th, 2021, the twenty-first day of JUNE 1999 and 3 Sept. 2020 (Dec 5,2019; 2018-03-07, 31.12.2017,
3/14/2016), October of 2015 or 2014. «05»  марта 2021 г., "7-го" мая 2020 года, Июль 2019, 12 февр. 2018;
二〇二一年五月四日, 2020 年 3 月, 1998至2001年."""


@pytest.mark.parametrize(
    ("pattern", "matched", "spared"),
    [
        (r"\b(?:per[ -]?cent|pct)\b", ["per cent", "percent", "5 pct"], "per head"),
        (r"half(?= of| stake)", ["half of", "half stake"], "half an hour"),
        (r"(?:Euro)?s*\d+(?!dollar)(?<!pound)", ["5"], None),
        (r"dollars?|\d|", ["dollar", "5", ""], None),
        (r"[^%]|[%％]", ["a"], None),
        (r"(?<=cost )\d(?:[%％]|pp)+", ["cost 5％", "cost 5pp"], "cost 5"),
    ],
)
def test_the_sieve_demands_only_what_every_match_holds(pattern, matched, spared):
    assert all(sieve.search(re.compile(pattern), text) for text in matched)
    assert sieve.finditer(re.compile(pattern), spared) == () if spared else not sieve.needed_by(pattern)


@pytest.mark.parametrize("text", ["IF so", "İf so", "ıf so", "so, unleſſ", "ЕСЛИ так", "often", ""])
def test_a_sieved_pattern_finds_the_same_in_any_letter_case(text):
    pattern = re.compile(r"\b(?:if|unless|если)\b", re.IGNORECASE)
    assert [found.span() for found in sieve.finditer(pattern, text)] == [m.span() for m in pattern.finditer(text)]


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)
def test_dates_are_tried_wherever_one_may_begin(language):
    reader = language.quantities.find_dates
    everywhere = [found.span() for pattern in reader._patterns for found in pattern.finditer(DATED)]
    assert len(everywhere) > 5
    assert [found.span() for found in reader._matches(DATED)] == everywhere


def test_packed_records_come_back_with_their_own_types(monkeypatch):
    monkeypatch.setattr(packing, "RECORDS_IN_A_PACK", 2)
    names = [Name(str(n), "\ud800", Message("Tag"), "tag", traits=(Trait("born", "1950"),) * n) for n in range(5)]
    back = pickle.loads(pickle.dumps(packing.packed(names)))
    assert back == tuple(names) != packing.packed(names[::-1])
    assert (len(back), type(back[4].traits[0]), type(back[0].name)) == (5, Trait, Message)


def test_a_document_with_packed_findings_has_the_same_evidence(monkeypatch):
    text = (
        'SUPPLY AGREEMENT\n\nThis Agreement is made on 4 May 2021 between Acme Ltd (the "Supplier") and Norvik Inc. '
        '(the "Buyer").\n\nIda Berg has led Acme Ltd since 2019. Norvik Inc. owns 40% of Borel GmbH in Berlin.'
    )
    arguments = Parsed(text=text, blocks=infer_blocks(text)), "a.txt", "", IndexSettings()
    whole = analyse(*arguments)
    monkeypatch.setattr(packing, "RECORDS_IN_A_PACK", 2)
    packed = analyse(*arguments)
    assert not isinstance(packed.findings.statements, tuple)
    assert packed == whole


def test_a_long_text_has_the_digest_of_its_words():
    text = "seven b\n\n" * 30_000 + " " * 250_000 + "x" * 250_000
    assert text_digest(text) == stable_id(" ".join(text.split()), length=24)


@pytest.mark.parametrize(
    "data",
    [b"a\r\nb", "é 北京".encode(), b"\xef\xbb\xbfa", "ab".encode("utf-16"), "東京です".encode("iso-2022-jp"), b""],
)
def test_plain_utf8_is_decoded_as_the_detector_would(data, monkeypatch):
    quick = decoding.decode(data)
    monkeypatch.setattr(decoding, "_plainly_utf8", lambda data: "")
    assert quick == decoding.decode(data)


def firms(tmp_path, count):
    names = [f"{a}a{b}o{c} Ltd".title() for a, b, c in product("bdfklmnp", repeat=3)][:count]
    (folder := tmp_path / str(count)).mkdir()
    (folder / "a.txt").write_text("\n\n".join(f"{name} was founded in 1950." for name in names))
    workspace = Workspace(folder.with_suffix(".graph"))
    workspace.ingest(folder, vectors=False)
    return workspace


@pytest.mark.usefixtures("in_process")
def test_an_export_does_not_walk_a_document_once_for_each_of_its_names(tmp_path):
    steps = []
    for count in (30, 300):
        with firms(tmp_path, count) as workspace:
            ticks = []
            for sql in workspace._store._database._idle:
                sql.set_progress_handler(partial(ticks.append, 1), 100)
            workspace.export(tmp_path / f"{count}.json")
            steps.append(len(ticks))
    assert 0 < steps[1] < 12 * steps[0]


@pytest.mark.usefixtures("in_process")
def test_a_tags_passages_follow_each_correction(tmp_path):
    for name in ("Acme Ltd", "Norvik Inc", "Borel GmbH"):
        (tmp_path / f"{name}.txt").write_text(f"{name} makes pumps.")
    with Workspace(tmp_path / "w.graph") as workspace:
        workspace.ingest(tmp_path, vectors=False)
        ids = {node.name.split()[0]: node.id for node in workspace.graph.top_nodes(20, roles=["entity"])}

        def tagged():
            found = workspace.search("pumps", within=Filter(tags=("risk",)))
            return sorted(hit.passage.document[0] for hit in found.hits)

        workspace.edits.tag(ids["Acme"], "risk")
        workspace.edits.tag(ids["Borel"], "risk")
        assert tagged() == ["A", "B"]
        workspace.edits.merge(ids["Acme"], ids["Norvik"])
        assert tagged() == ["A", "B", "N"]
        workspace.edits.undo()
        assert tagged() == ["A", "B"]
        (tmp_path / "C.txt").write_text("Borel GmbH sells pumps.")
        workspace.ingest(vectors=False)
        assert tagged() == ["A", "B", "C"]


def test_tags_kept_through_any_corrections_are_those_read_afresh(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("Acme", "Borel", "Corvin", "Dalton", "Elmore", "Fenwick"):
        (tmp_path / "docs" / f"{name}.md").write_text(f"{name} Ltd makes pumps. #maker")
    chance, seen = random.Random(1), set()
    with Workspace(tmp_path / "w.graph") as workspace:
        workspace.ingest(tmp_path / "docs", vectors=False)
        edits, store = workspace.edits, workspace._store

        def pick(*roles):
            return chance.choice(sorted(node.id for node in workspace.graph.top_nodes(99, roles=roles)) or ["none"])

        steps = [
            *[lambda: edits.tag(pick("entity", "document"), chance.choice(["risk", "late", "paid"]))] * 3,
            lambda: edits.unrelate(pick("entity"), "tagged", pick("tag")),
            lambda: edits.merge(pick("entity"), pick("entity")),
            lambda: edits.merge(pick("tag"), pick("tag")),
            lambda: edits.rename(pick("tag"), f"name {chance.randrange(99)}"),
            lambda: edits.reject(pick("entity")),
            *[edits.undo] * 4,
            edits.redo,
        ]
        for _ in range(200):
            with suppress(InputError):
                chance.choice(steps)()
            kept = store.records.find(OWN_TAG)
            with store.writing():
                index_own_tags(store, -1, ())
            assert store.records.find(OWN_TAG) == kept
            seen.add(repr(kept))
    assert len(seen) > 20
