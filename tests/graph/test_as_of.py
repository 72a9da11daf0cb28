"""The graph on a date."""

import json
from datetime import date

import pytest

from explorer.errors import InputError
from explorer.model.as_of import Said, as_of, is_undated, turning_days
from explorer.model.facts import Qualifiers as Q
from explorer.model.graph import Relation
from explorer.model.history import as_told_by

SOLD = Said(Q(share=51, since="2015", until="2019", ended=True), "a", "2024")
RAISED = Said(Q(share=82, since="2021-05"), "a", "2024")
OLD_PAPER, NEW_PAPER = Said(Q(share=51), "a", "2019-03-01"), Said(Q(share=82), "b", "2023-03-01")


def on(day, *said, type="owns"):
    return as_of(as_told_by(Relation("a", type, "b"), said), said, day)


@pytest.mark.parametrize(
    ("said", "shares"),
    [
        ([SOLD, RAISED], {"2014": None, "2017": 51, "2019-12-31": 51, "2020": None, "2021-04": None, "2021": 82}),
        ([OLD_PAPER, NEW_PAPER], {"2010": 51, "2023-02-28": 51, "2023-03-01": 82}),
        ([Said(Q(share=30, since="2010")), NEW_PAPER], {"2009": None, "2015": 30, "2024": 82}),
        ([OLD_PAPER, RAISED], {"2020": 51, "2021": 82, "2022": 82}),
    ],
)
def test_a_fact_has_the_share_of_that_date_and_only_its_sentences(said, shares):
    for day, share in shares.items():
        held = on(day, *said)
        assert (held and held.relation.qualifiers.share) == share, day
        assert not held or {one.qualifiers.share for one in held.said} == {share}


def test_what_ended_later_is_not_yet_past_and_what_has_no_start_is_undated():
    then = on("2017", SOLD).relation
    assert not then.qualifiers.ended and not is_undated(then)
    assert is_undated(on("2017", NEW_PAPER).relation) and is_undated(on("2017", Said(Q())).relation)
    assert is_undated(on("2017", Said(Q(since="2010", ended=True))).relation)


def test_a_later_event_does_not_undo_an_earlier_and_a_party_is_as_old_as_its_paper():
    loans = Said(Q(since="2018", amount=5)), Said(Q(since="2022", amount=7))
    assert [len(on(day, *loans, type="lent_to").said) for day in ("2020", "2023")] == [1, 2]
    assert on("2017", *loans, type="lent_to") is None
    assert [bool(on(day, Said(Q(), "a", "2020-06-01"), type="party_to")) for day in ("2019", "2020")] == [False, True]


def test_the_slider_stops_wherever_something_begins_or_ends():
    owns, said = Relation("a", "owns", "b"), [SOLD, RAISED, OLD_PAPER, Said(Q(since="soon", until="9999"))]
    days = turning_days([owns], {owns.key: said})
    assert days == [date(2014, 12, 31), date(2015, 1, 1), date(2020, 1, 1), date(2021, 5, 1)]


def test_an_export_as_of_a_date(workspace, write_folder, tmp_path):
    files = {
        "2019-03-01 old.txt": "Imre Kaldor owns 51% of Halbrook Foods Ltd. Vera Lind works at Halbrook Foods Ltd.",
        "2023-03-01 new.txt": "Imre Kaldor owns 82% of Halbrook Foods Ltd. "
        "Nora Pellam was chief executive of Halbrook Foods Ltd from 2013 to 2021. "
        "In May 2022, Halbrook Foods Ltd acquired Tessaly Sports Ltd.",
    }
    workspace.ingest(write_folder(files), vectors=False)

    def facts(day):
        workspace.export(out := tmp_path / "out.json", as_of=day)
        return {each["type"]: each for each in json.loads(out.read_text("utf-8"))["relations"]}

    then, now = facts("2020"), facts("2024-01-01")
    assert "acquired" not in then and "leads" not in now and not now["acquired"]["undated"]
    assert [[quote["share"] for quote in each["owns"]["evidence"]] for each in (then, now)] == [[51], [82]]
    assert not then["leads"]["ended"] and then["works_at"]["undated"]
    for ending in ("svg", "html"):
        workspace.export(out := tmp_path / f"out.{ending}", as_of="2020")
        assert all(words in out.read_text("utf-8") for words in ("as of 2020", "owns 51% (undated)"))
    for bad in ("", "2020-13", "2021-02-30", "May 2020", "0000"):
        with pytest.raises(InputError, match="not a date"):
            facts(bad)
