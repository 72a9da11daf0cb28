"""Events, and their axis."""

import json
import random
from itertools import combinations

import pytest

from explorer.graph.time_axis import Axis, framing, span_of
from explorer.model.answer import ToolCall
from explorer.model.timeline import Event
from explorer.query.tools import run_tool


def axis_of(dates):
    events = [Event(date, f"Something happened in {date}", ()) for date in sorted(dates)]
    return Axis(events, framing(list(map(span_of, events))), (900, 240), lambda text: 6 * len(text), "{} events".format)


def test_the_command_lists_a_nodes_facts_and_documents_oldest_first(holdings, run):
    found = json.loads(run("timeline", "Tessaly Sports Ltd", "-w", holdings.location, "--json")[1])
    assert [(event["date"], event["kind"]) for event in found["events"]] == [
        *[("2013", "start"), ("2018", "end"), ("2019-03-01", "document"), ("2020", "end"), ("2021-05", "start")],
        *[("2022-06", "start"), ("2023-03-01", "document"), ("2023-04-01", "document")],
    ]
    assert found["events"][3]["text"] == "Ended: Dunmore Bank owns Tessaly Sports Ltd (10%)"
    assert all(
        e["page"] is None and "Tessaly" in e["quote"] in holdings.graph.text(e["document"]) for e in found["events"]
    )
    assert found["undated"]["documents"] == 1


def test_a_selection_a_document_and_the_folder(holdings):
    def facts(*nodes):
        return [event.date for event in holdings.timeline(*nodes).events if event.kind != "document"]

    assert facts("Ombra Beauty Ltd", "Norvik Marine Ltd") == ["2015", "2016", "2018", "2021"]
    assert facts(holdings.views.node_of("2023-03-01 register.txt")) == facts() and len(facts()) == 10
    call = ToolCall("timeline", {"since": "2021-06", "limit": 2})
    told = run_tool(holdings.assistant.library(None), call)
    assert [chain[0].text[:8] for chain in told.chains] == ["2021: Co", "2022-06:"] and "skip=2" in told.notes[1]


def test_a_partial_date_is_a_bar_over_its_whole_period():
    year, month, day = (
        shape for shape in axis_of(["2020", "2021-03", "2021-09-15"]).shapes if shape.events and not shape.text
    )
    assert (year.is_vague, month.is_vague, day.is_vague) == (True, True, False)
    assert year.width / month.width == pytest.approx(366 / 31)


@pytest.mark.parametrize("count", [1, 12, 40, 700])
@pytest.mark.parametrize("years", [(2024, 2024), (1990, 2025), (1, 9999)])
def test_every_event_is_drawn_and_no_words_overlap(count, years):
    chance = random.Random(count)
    days = (f"{chance.randint(*years):04}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}" for _ in range(count))
    shapes = axis_of(day[: chance.choice([4, 7, 10, 10, 10])] for day in days).shapes
    assert {index for shape in shapes if not shape.text for index in shape.events} == set(range(count))
    assert all(s.x >= 0 and s.x + s.width <= 901 and s.y >= 0 and s.y + s.height <= 240 for s in shapes)
    for a, b in combinations([shape for shape in shapes if shape.text], 2):
        assert a.x + a.width <= b.x or b.x + b.width <= a.x or abs(a.y - b.y) >= 15
