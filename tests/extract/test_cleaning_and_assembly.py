"""What the extractor does before and after the language rules: cleaning, offsets and `related` statements."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.index_settings import IndexSettings
from explorer.ingest.analyse import analyse
from explorer.ingest.extract import extract
from explorer.lang.alphabets import in_one_alphabet
from explorer.model.parsed import Parsed
from explorer.profile import Profile
from tests.extract.small_graph import SmallGraph, parsed


def test_offsets_count_in_the_text_with_its_stress_marks_and_decomposed_letters():
    name = unicodedata.normalize("NFD", "Андре́й Бе́лый")
    text = f"Поэ\u00adт {name} роди́лся в Москве́."
    findings = extract(Parsed(text), "a.txt", Profile())
    assert [text[m.start : m.end] for m in findings.mentions] == [name, "Москве́"]
    assert {name.name for name in findings.names} == {"Андрей Белый", "Москва"}
    assert [(s.type, text[s.start : s.end]) for s in findings.statements] == [("born_in", text)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("\u0410PI, A/\u0412, \u0410/\u0412, \u0421#, \u04122\u0412, X\u0425I", "API, A/B, A/B, C#, B2B, XXI"),
        ("\x63истема, \x50оссия, \x63ор, \x43о", "система, Россия, сор, Со"),
        *((text, text) for text in ("ITшник", "SMSа", "Т/С и р/с", "дом 12В", "API-тест", "ОС/Linux", "А/Б")),
    ],
)
def test_a_letter_from_the_wrong_alphabet_is_put_right(typed, meant):
    assert in_one_alphabet(typed) == meant


def test_code_addresses_and_boilerplate_give_no_entities():
    graph = SmallGraph(
        "Edith Marlowe wrote to Tomas.Brandt@example.org about https://example.org/Calder_Bank #Leeds\n\n"
        "```\nNora Whitlock = Peter Whitlock\n```\n\n© 2020 Tessel Group. All rights reserved."
    )
    assert list(graph.types) == ["Edith Marlowe"]


def test_a_name_runs_over_a_wrapped_line():
    text = (
        "Совет директоров после долгого обсуждения решил, что новый отдел возглавит Анна\nЛебедева, которая согласна."
    )
    assert [name.name for name in extract(Parsed(text), "a.txt", Profile()).names] == ["Анна Лебедева"]


def test_each_passage_is_read_in_its_own_language():
    graph = SmallGraph("Анна Лебедева живёт в Твери.\n\nEdith Marlowe lives in Leeds.\n\n王建国在北京大学工作。")
    assert {subject for subject, _, _ in graph.facts} == {"Анна Лебедева", "Edith Marlowe", "王建国"}


def test_a_profile_type_wins_and_keeps_the_facts():
    profile = Profile.model_validate({"entities": {"database": {"words": ["PostgreSQL"]}}})
    graph = SmallGraph("Компания «Вектор» использует PostgreSQL.", profile=profile)
    assert graph.types["PostgreSQL"] == "database"
    assert graph.facts == {("Вектор", "uses", "PostgreSQL")}


def test_related_statements_are_few_weak_and_ordered():
    crowd = ", ".join(f"Edith Mar{a}{b}{c}e" for a in "bcdfgklmnp" for b in "aeiou" for c in "bcdfgklmnprstvz")
    crowded = extract(Parsed(f"We saw {crowd}."), "a.txt", Profile())
    (pair,) = extract(Parsed("We saw Edith Marlowe near Tomas Brandt."), "a.txt", Profile()).statements
    assert len(crowded.mentions) == 750
    assert 0 < len(crowded.statements) <= 2 * len(crowded.mentions)
    assert all(s.subject < s.object and s.strength < pair.strength < 0.5 for s in crowded.statements)


PIECES = """Анна Лебедевой О. И. ООО « » " ( ) , . — - не в из по и это сын директор компании основала принадлежит Твери
    МИД Франции API test Case C++ / 5 % 王建国 который он является столица паровая турбина ё \u0301 \u200b \x01 # ?"""


@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES.split(" ")), st.sampled_from([" ", " ", " ", "", "\n"])), max_size=25))
def test_any_text_gives_consistent_findings(pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    findings = extract(Parsed(text), "a.txt", Profile())
    forms = [name.form for name in findings.names]
    assert len(forms) == len(set(forms))
    assert {mention.form for mention in findings.mentions} == set(forms)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in findings.mentions)
    assert all({s.subject, s.object} <= set(forms) and s.subject != s.object for s in findings.statements)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Acme Corporation owns Tessel Group. #план #срочно", "Acme Corporation owns Tessel Group."),
        ("Acme Corporation owns Tessel Group https://example.org/deal", "Acme Corporation owns Tessel Group"),
        ("Acme Corporation owns Tessel Group\nida@example.org", "Acme Corporation owns Tessel Group"),
        ("#план Acme Corporation owns Tessel Group.", "#план Acme Corporation owns Tessel Group."),
    ],
)
def test_a_quote_holds_a_whole_address_or_none_of_it(text, quote):
    assert {text[s.start : s.end] for s in extract(Parsed(text), "a.txt", Profile()).statements} == {quote}


def test_a_quote_that_is_cut_short_breaks_no_address():
    address = "https://example.org/a/long/way/down"
    text = f"- {address} {f'{address} ' * 20}Edith Marlowe {f'{address} ' * 20}"
    evidence = analyse(parsed(text), "a.md", "", IndexSettings())
    quotes = {s.type: evidence.text[s.start : s.end] for s in evidence.findings.statements}
    assert set(quotes) == {"contains", "mentions"}
    assert {word for quote in quotes.values() for word in quote.split()} == {address, "Edith", "Marlowe"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("We ran A/B Testing on the site.", "A/B Testing"),
        ("Мы любим a/b testing, ведь a/b testing полезен.", "a/b testing"),
        ("Начали с A/B-тестирования. A/B-тестирование полезно.", "A/B-тестирование"),
        ("She works at Marlowe& Brandt.", "Marlowe & Brandt"),
        ("向海岚冷链有限公司付款。", "海岚冷链有限公司"),
    ],
)
def test_a_name_has_clean_edges(text, name):
    assert list(SmallGraph(text).types) == [name]


def test_a_text_that_is_read_in_parts_keeps_its_names_whole(monkeypatch):
    monkeypatch.setattr("explorer.ingest.extract.rules.CHARACTERS_AT_ONCE", 20)
    graph = SmallGraph("Edith Marlowe lives in Leeds. It rained all week there. Marlowe founded Tessel Group.")
    assert graph.facts == {("Edith Marlowe", "lives_in", "Leeds"), ("Edith Marlowe", "founded", "Tessel Group")}
