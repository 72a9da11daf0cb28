"""A relation's latest value, its history, and their words."""

from itertools import permutations
from typing import NamedTuple

import pytest

from explorer.model.facts import Qualifiers as Q
from explorer.model.history import held_within, latest_first, values_of
from explorer.model.wording import qualified


class Said(NamedTuple):
    qualifiers: Q
    document: str = "a"
    date: str | None = None


LEFT = Q(until="2015", ended=True)
FORMER = Q(ended=True)
SMALL, LARGE = Q(since="2019", share=51), Q(since="2021", share=82)

HISTORIES = {
    "nothing said": ([Said(Q()), Said(Q(), "b", "2020")], [Q()]),
    "a stake grew": ([Said(SMALL, "new", "2024"), Said(LARGE, "old", "2022")], [SMALL, LARGE]),
    "a bare sentence hides no value": ([Said(LARGE), Said(Q(), "b", "2024")], [LARGE]),
    "papers date their values": (
        [Said(Q(share=9), "a", "2020"), Said(Q(share=5), "b", "2022")],
        [Q(share=9), Q(share=5)],
    ),
    "an undated value comes first": ([Said(Q(share=9)), Said(LARGE)], [Q(share=9), LARGE]),
    "an undated repeat is no value": ([Said(Q(share=82)), Said(SMALL), Said(LARGE)], [SMALL, LARGE]),
    "joined and left": ([Said(Q(since="2010")), Said(LEFT)], [LEFT._replace(since="2010")]),
    "joined and left in a year": ([Said(Q(since="2015-03")), Said(LEFT)], [LEFT._replace(since="2015-03")]),
    "left and came back": ([Said(LEFT), Said(Q(since="2019")), Said(FORMER)], [LEFT, Q(since="2019")]),
    "a later paper revives": ([Said(LEFT), Said(Q(), "b", "2020-01-01")], [LEFT, Q()]),
    "the same paper does not": ([Said(LEFT, "a", "2020"), Said(Q(), "a", "2020")], [LEFT]),
    "nor does an undated one": ([Said(LEFT), Said(Q(), "b")], [LEFT]),
    "former follows the start": ([Said(FORMER), Said(Q(since="2010"), "b")], [FORMER._replace(since="2010")]),
    "former, then appointed": ([Said(FORMER, "a", "2012"), Said(Q(since="2014"), "b")], [FORMER, Q(since="2014")]),
    "another stake outlives it": (
        [Said(LEFT._replace(share=5)), Said(Q(share=9))],
        [LEFT._replace(share=5), Q(share=9)],
    ),
    "a date made exact": ([Said(Q(since="2021")), Said(Q(since="2021-05", amount=5))], [Q(since="2021-05", amount=5)]),
}


@pytest.mark.parametrize(("said", "values"), HISTORIES.values(), ids=HISTORIES)
def test_values_in_order_of_time_whatever_the_order_of_the_sentences(said, values):
    for shuffled in permutations(said):
        latest, earlier = values_of(shuffled)
        assert [*earlier, latest] == values
        ordered = latest_first(shuffled)
        assert sorted(map(repr, ordered)) == sorted(map(repr, said))
        first = ordered[0].qualifiers
        assert (first.ended, first.share) == (latest.ended, latest.share)


@pytest.mark.parametrize(
    ("said", "day", "held"),
    [
        (Said(Q(), date="2030"), "1990", True),
        (Said(LARGE), "2020-12-31", False),
        (Said(Q(since="2021-05-04")), "2021", True),
        (Said(LEFT), "2015-12-31", True),
        (Said(LEFT), "2016", False),
        (Said(FORMER), "2030", True),
        (Said(FORMER, date="2020-02-02"), "2020-03", False),
    ],
)
def test_what_may_have_held_on_a_day(said, day, held):
    assert bool(held_within([said], day, day)) == held


def test_a_value_lasts_until_the_next_and_a_start_until_its_ending():
    small, large, joined, left = Said(SMALL), Said(LARGE), Said(Q(since="2010")), Said(LEFT, "b")
    assert [held_within([small, large], day, day) for day in ("2018", "2020", "2022")] == [[], [small], [large]]
    assert [held_within([joined, left], day, day) for day in ("2009", "2012", "2016")] == [[], [joined, left], []]


@pytest.mark.parametrize(
    ("type", "value", "full", "brief", "russian"),
    [
        ("owns", Q(), "", "", ""),
        ("owns", Q(share=82.0, since="2021"), " 82% (since 2021)", " 82%", " 82% (с 2021)"),
        ("owns", Q(share=0.25), " 0.25%", " 0.25%", " 0,25%"),
        (
            "leads",
            LEFT._replace(title="{CEO}"),
            " ({CEO}, until 2015, past)",
            " (past)",
            " ({CEO}, до 2015, в прошлом)",
        ),
        (
            "acquired",
            Q(since="2019-03", amount=1.2e9, currency="RUB"),
            " (1.2 billion RUB, 2019-03)",
            " (1.2 billion RUB)",
            " (1,2 млрд RUB, 2019-03)",
        ),
        ("made_up", Q(amount=1234567.5), " (1,234,567.5)", " (1,234,567.5)", " (1\u00a0234\u00a0567,5)"),
    ],
)
def test_wording(type, value, full, brief, russian):
    assert qualified("X", type, value) == "X" + full
    assert qualified("X", type, value, brief=True) == "X" + brief
    assert qualified("X", type, value, "ru") == "X" + russian
