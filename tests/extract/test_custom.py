import re
from pathlib import Path

import pytest

from explorer.ingest.extract import extract
from explorer.ingest.extract.custom import find_custom
from explorer.model.parsed import Parsed
from explorer.profile import Profile, load_profile
from tests.extract.rules import split


def matches(text, **rule):
    spans = find_custom(split(text), Profile(entities={"thing": rule}))
    return [(text[span.start : span.end], span.name) for span in spans]


@pytest.mark.parametrize(
    ("entry", "text", "written"),
    [
        ("cooling unit", "Stop. Two Cooling-Units broke.", "Cooling-Units"),
        ("холодильная камера", "Лёд в холодильных камерах.", "холодильных камерах"),
        ("счёт", "Оплата счетов.", "счетов"),
        ("Газпром", "Договор с Газпромом.", "Газпромом"),
        ("станок", "Нет станка.", "станка"),
        ("制冷机组", "他们供应制冷机组。", "制冷机组"),
        ("C++", "We use C# and C++.", "C++"),
    ],
)
def test_a_listed_word_matches_in_any_case_and_ending(entry, text, written):
    assert matches(text, words=[entry]) == [(written, entry)]


def test_a_listed_word_matches_whole_words_only():
    assert matches("Cooling, unit and category.", words=["cooling unit", "cat", "", "--"]) == []


def test_the_longer_match_wins():
    assert matches("A cooling unit.", words=["cooling", "cooling unit", "unit"]) == [("cooling unit", "cooling unit")]


def test_a_pattern_names_its_match_or_its_group():
    found = matches("See SC-12 and order 77.", patterns=[r"SC-\d+", r"order (?P<name>\d+)", "x*", r"See(?P<name>z)?"])
    assert found == [("SC-12", "SC-12"), ("77", "77")]


def test_the_manuals_examples_work(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text(encoding="utf-8")
    file = tmp_path / "contracts.toml"
    file.write_text("\n".join(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)), encoding="utf-8")
    findings = extract(Parsed(text="Morgan Reed sent cooling units under SC-2024/7."), "a.txt", load_profile(file))
    assert {name.name: name.type for name in findings.names} == {
        "Morgan Reed": "organization",
        "cooling unit": "equipment",
        "SC-2024/7": "contract_number",
    }
