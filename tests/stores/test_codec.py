"""A record's fields reach every store with no store code."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import pytest

import explorer
from explorer.messages import Message
from explorer.store.codec import Codec, decode, decode_all, encode, encode_all
from tests.stores.evidence import FOLDER


class Identifier(NamedTuple):
    scheme: str
    value: str = ""


@dataclass(frozen=True)
class Card:
    name: str
    tags: tuple[str, ...] = ()
    signed: bool = False
    reason: str | None = None
    number: Identifier | None = None
    identifiers: tuple[Identifier, ...] = ()
    ranges: tuple[tuple[int, int], ...] = ()
    fields: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    kinds: frozenset[str] = frozenset()
    share: float | None = None


REASON = Message("Page {page} of {name}: {why}", page=3, name="{x}", why=Message("Locked."))
FULL = Card(
    "Ёж",
    ("a", "б"),
    True,
    REASON,
    Identifier("inn"),
    (Identifier("a", "1"),),
    ((1, 2),),
    {"k": (0.5,)},
    frozenset("xy"),
    0,
)


@pytest.mark.parametrize("flat", [True, False])
@pytest.mark.parametrize("columns", ["name", "reason tags name signed"])
def test_a_record_comes_back_whole_whichever_fields_have_columns(columns, flat):
    codec = Codec(Card, columns, flat=flat)
    assert [codec.record(codec.row(card)) for card in (FULL, Card("plain"))] == [FULL, Card("plain")]
    assert codec.row(Card("plain"))[-1] == ""
    reason = codec.record(codec.row(FULL)).reason
    assert (reason.template, reason.values["why"].template) == (REASON.template, "Locked.")


def test_records_by_name_alone_and_in_lists():
    assert decode(Card, encode(FULL)) == FULL
    assert decode(Card, {"of a later release": 1, "name": "old"}) == Card("old")
    for cards in ([], [Card("a")], [Card("a"), FULL, Card("b", reason="plain text")]):
        assert decode_all(Card, encode_all(Card, cards)) == cards
    assert decode_all(Card, '{"signed": [true], "name": ["a"], "later": [1]}') == [Card("a", signed=True)]


def test_a_field_that_cannot_be_read_back_is_refused_at_once():
    @dataclass
    class Odd:
        where: Path

    with pytest.raises(TypeError, match="cannot be stored"):
        Codec(Odd, "")


def test_a_documents_reason_keeps_its_template_and_its_hidden_ranges_stay(store):
    given = replace(FOLDER[0], document=replace(FOLDER[0].document, reason=REASON, hidden=((0, 3),)))
    store.evidence.replace([given])
    [document] = store.evidence.documents()
    assert (document, document.reason.values) == (given.document, REASON.values)


TRIAL = """
import json, sys
from explorer import Workspace
from explorer.model.facts import Qualifiers
from explorer.model.wording import qualified
from tests.stores.dated import OWNS, document, fill
for location in sys.argv[2:]:
    with Workspace(location) as workspace:
        said = "Imre Kaldor owns Halbrook.", OWNS, {"qualifiers": Qualifiers(share=82, share_class="B")}
        fill(workspace._store, [document("a.txt", None, said)])
        [[hop]] = workspace.graph.paths("Imre Kaldor", "Halbrook")
        assert hop.quotes[0].qualifiers.share_class == "B"
        assert qualified("owns", "owns", hop.relation.qualifiers) == "owns 82% (share class: B)"
        for format, written in {"json": '"share_class": "B"', "csv": ",share_class"}.items():
            [file, *_] = workspace.export(f"{sys.argv[1]}/{len(location)}.{format}").files
            assert written in file.read_text("utf-8")
        if "://" in location:
            query = "MATCH ({workspace: $workspace})-[r:OWNS]->() RETURN r.share_class"
            assert workspace.cypher(query).rows == [["B"]]
"""


def test_one_new_line_in_the_record_takes_a_qualifier_to_the_stores_exports_and_cypher(neo4j, tmp_path):
    source = Path(explorer.__file__).parent
    facts = shutil.copytree(source, tmp_path / "explorer") / "model/facts.py"
    first = "    since: str | None = None\n"
    facts.write_text(facts.read_text("utf-8").replace(first, "    share_class: str | None = None\n" + first), "utf-8")
    subprocess.run(
        [sys.executable, "-c", TRIAL, tmp_path, tmp_path / "a.graph", neo4j.fresh("a")],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(source.parent)},
        check=True,
    )
