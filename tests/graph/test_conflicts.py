"""Each case is some documents, as their dates and texts, and the kinds of conflict among them."""

import json

import pytest

from explorer import Workspace
from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.workspace.conflicts import conflicts_of
from tests.core.graphs import contents

MARCH, APRIL, LONG_AGO = "2024-03-01", "2024-04-10", "2019-03-01"
CASES = {
    "denied": ("denial", (MARCH, "Ida Berg owns @."), (APRIL, "Ida Berg has no stake in @.")),
    "sold since": ("", (LONG_AGO, "Ida Berg owns @."), (APRIL, "Ida Berg does not own @.")),
    "never": ("denial", (LONG_AGO, "Ida Berg owns @."), (APRIL, "Ida Berg has never owned @.")),
    "bought since": ("", (LONG_AGO, "Norvik AG has never owned @."), (APRIL, "Norvik AG acquired @ in 2023.")),
    "another post denied": ("", (MARCH, "Ida Berg is an engineer at @."), (APRIL, "Ida Berg is not the CFO of @.")),
    "a deal denied": ("denial", (LONG_AGO, "Norvik AG acquired @."), (APRIL, "Norvik AG did not acquire @.")),
    "shares": ("value", (MARCH, "Ida Berg owns 40% of @."), (APRIL, "Ida Berg holds a 25% stake in @.")),
    "undated shares": ("value", ("", "Ida Berg owns 40% of @."), ("", "Ida Berg owns 25% of @.")),
    "a subsidiary": (
        "value",
        (MARCH, "Norvik AG owns 60% of @."),
        (APRIL, "@ is a wholly owned subsidiary of Norvik AG."),
    ),
    "three shares": ("value", *((MARCH, f"Ida Berg owns {share}% of @.") for share in (10, 20, 30))),
    "many loans": ("", *((MARCH, f"Norvik AG lent @ ${amount} million.") for amount in (1, 2, 3, 4))),
    "nearly all": ("value", (MARCH, "Ida Berg owns 100% of @."), (APRIL, "Ida Berg owns 99% of @.")),
    "round sum": ("value", (MARCH, "Norvik AG lent @ $100 million."), (APRIL, "Norvik AG lent @ $96 million.")),
    "rounded": ("", (MARCH, "Ida Berg owns 33% of @."), (APRIL, "Ida Berg owns 33.3% of @.")),
    "years apart": ("", (LONG_AGO, "Ida Berg owns 40% of @."), (APRIL, "Ida Berg owns 25% of @.")),
    "raised": ("", (MARCH, "Ida Berg owns 40% of @."), (APRIL, "In April 2024 Ida Berg raised her stake in @ to 55%.")),
    "ended": ("", (APRIL, "Ida Berg held 51% of @ until 2019. Ida Berg owns 82% of @.")),
    "prices": ("value", (LONG_AGO, "Norvik AG bought @ for $4 million."), (APRIL, "Norvik AG paid $5 million for @.")),
    "currencies": ("", (MARCH, "Norvik AG bought @ for $4 million."), (APRIL, "Norvik AG bought @ for €3 million.")),
    "two loans": ("", (MARCH, "Norvik AG lent @ $4 million in 2020."), (APRIL, "Norvik AG lent @ $6 million in 2022.")),
    "dates": ("value", (MARCH, "Ida Berg founded @ in 2009."), (APRIL, "@ was founded by Ida Berg in 2011.")),
    "a closer date": ("", (MARCH, "Ida Berg founded @ in 2009."), (APRIL, "Ida Berg founded @ in May 2009.")),
    "starts": (
        "value",
        (MARCH, "Ida Berg has been CFO of @ since 2019."),
        (APRIL, "Ida Berg became CFO of @ in 2021."),
    ),
    "too much": (
        "total",
        (MARCH, "Ida Berg owns 60% of @."),
        (APRIL, "Norvik AG owns 30% of @. Karl Quist owns 20% of @."),
    ),
    "a sale": ("", (LONG_AGO, "Ida Berg owns 60% of @."), (APRIL, "Norvik AG owns 70% of @.")),
    "a chain": ("", (MARCH, "Tessel AG owns 100% of @. Eva Lind owns 100% of Tessel AG. Eva Lind owns 100% of @.")),
    "one post": ("post", (MARCH, "Ida Berg is the CEO of @."), (APRIL, "Karl Quist is chief executive of @.")),
    "still there": ("post", (APRIL, "Ida Berg has been CFO of @ since 2019."), (MARCH, "Karl Quist is the CFO of @.")),
    "two posts": ("", (MARCH, "Ida Berg is the CEO of @."), (APRIL, "Karl Quist chairs the board of @.")),
    "deputies": ("", (MARCH, "Ida Berg is vice president of @."), (APRIL, "Karl Quist is vice president of @.")),
    "a unit": ("", (MARCH, "Ida Berg is the CEO of @. Karl Quist is Chief Executive Officer, Marketing of @.")),
    "a short name": ("", (MARCH, "Ronald Quist is the CEO of @."), (APRIL, "Ron Quist is the CEO of @.")),
    "two titles": ("post", ("", "Ida Berg is President and CEO of @. Karl Quist is President and CEO of @.")),
    "joint": ("", (MARCH, "Ida Berg is co-CEO of @."), (APRIL, "Karl Quist is co-CEO of @.")),
    "succeeded": ("", (MARCH, "Ida Berg is the CEO of @."), (APRIL, "Karl Quist became CEO of @ on 2 April 2024.")),
    "resigned": (
        "",
        (MARCH, "Ida Berg is the CEO of @."),
        (APRIL, "Ida Berg resigned as CEO of @. Karl Quist is the CEO of @."),
    ),
    "terms overlap": (
        "post",
        ("", "Ida Berg was CEO of @ from 2010 to 2018."),
        ("", "Karl Quist was CEO of @ from 2015 to 2020."),
    ),
    "terms meet": (
        "",
        ("", "Ida Berg was CEO of @ from 2010 to 2018."),
        ("", "Karl Quist was CEO of @ from 2018 to 2020."),
    ),
    "russian": (
        "post",
        (MARCH, "Генеральным директором ООО «Вектор» является Олег Смирнов."),
        (APRIL, "Павел Громов руководит ООО «Вектор»."),
    ),
    "chinese": ("total", (MARCH, "李文博持有远山集团70%的股份。"), (APRIL, "远山集团45%的股权由周明远持有。")),
}
FIRMS = [
    f"{start}{end} Ltd"
    for start in ("Bram", "Cald", "Dorv", "Fenw", "Gask", "Holm", "Jarv")
    for end in ("ick", "erton", "aby", "ustra", "opel", "inex")
]


def files_of(names):
    return {
        f"{name}/{number}.md": (f"---\ndate: {date}\n---\n" if date else "") + text.replace("@", firm)
        for name, firm in zip(names, FIRMS, strict=False)
        for number, (date, text) in enumerate(CASES[name][1:])
    }


@pytest.fixture(scope="module")
def found(make_graph):
    with Workspace(make_graph("conflicts", files_of(CASES), vectors=False)) as opened:
        stating = {fact.quote.document for fact in opened.graph.facts()}
        return opened.conflicts(), stating


@pytest.mark.parametrize("name", CASES)
def test_a_contradiction_is_a_conflict_and_a_change_is_not(found, name):
    conflicts, stating = found
    assert stating >= files_of([name]).keys()
    own = [conflict.kind for conflict in conflicts if conflict.sides[0].quote.document.startswith(f"{name}/")]
    assert own == CASES[name][0].split()


@pytest.fixture
def disputed(workspace, write_folder):
    workspace.ingest(write_folder(files_of(["a subsidiary", "too much"])), vectors=False)
    return workspace


def test_a_verdict_takes_the_wrong_side_out_and_outlives_a_new_reading(disputed, write_folder):
    before, (shares, total) = contents(disputed), disputed.conflicts()
    right = next(n for n, side in enumerate(shares.sides, 1) if side.relation.qualifiers.share == 60)
    with pytest.raises(InputError, match="from 1 to 2"):
        disputed.edits.settle(shares.id, [3])
    disputed.edits.settle(shares.id, [right], note="By the register.")
    disputed.edits.settle(total.id)
    files = files_of(["a subsidiary", "too much"])
    disputed.ingest(write_folder({path: text + "\n\nThat is all." for path, text in files.items()}), vectors=False)
    assert disputed.conflicts() == []
    stated = sorted((fact.quote.qualifiers.share, fact.quote.confirmed) for fact in disputed.graph.facts())
    assert stated == [(20, True), (30, True), (60, True), (60, True)]
    both, one = disputed.edits.settled()
    assert (both.verdict.kept, one.verdict[:2]) == ((1, 2, 3), ((right,), "By the register."))
    assert [side.quote.text for side in one.sides] == [side.quote.text for side in shares.sides]

    disputed.ingest(write_folder(files), vectors=False)
    disputed.edits.reopen(shares.id)
    assert disputed.conflicts() == [shares]
    disputed.edits.undo()
    assert contents(disputed) == before


def test_confirming_each_side_settles_nothing(disputed):
    for side in disputed.conflicts()[0].sides:
        disputed.edits.confirm(*side.relation.key[:3])
    assert len(disputed.conflicts()) == 2


def test_a_conflict_with_a_withheld_side_stays_here(disputed):
    gate = Gate(disputed._store, Clearance(excluded=["too much/0.md"]))
    assert [conflict.kind for conflict in conflicts_of(disputed._store, gate)] == ["value"]
    assert [conflict.kind for conflict in disputed.conflicts(["Karl Quist"])] == ["total"]


def test_the_commands(disputed, capsys):
    from explorer.cli.commands import app

    def run(*words):
        app([*words, "-w", disputed.location, "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    shares, total = run("conflicts")["conflicts"]
    assert total["about"] == f"The shares in {FIRMS[1]} add up to 110%"
    place = {key: total["sides"][0][key] for key in ("document", "page", "quote")}
    assert place == {"document": "too much/0.md", "page": None, "quote": f"Ida Berg owns 60% of {FIRMS[1]}."}
    run("edit", "settle", shares["id"], "--keep-all")
    run("edit", "correct", "Ida Berg", "owns", FIRMS[1], "--share", "50")
    assert run("conflicts") == {"conflicts": []}
    run(
        "edit",
        "relate",
        "Ida Berg",
        "lent_to",
        "Karl Quist",
        "--document",
        "too much/1.md",
        "--quote",
        "karl quist owns",
    )
    run("edit", "confirm", "Ida Berg", "lent_to", "Karl Quist")
    [[hop], *_] = run("path", "Ida Berg", "Karl Quist")["paths"]
    assert [(each["origin"], each["confirmed"], each["quote"]) for each in hop["evidence"]] == [
        ("user", True, "Karl Quist owns")
    ]
