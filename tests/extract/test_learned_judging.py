"""What the cue words and the rules make of a link, however sure the model is of it."""

import re

import pytest

from explorer.ingest.extract.learned.judging import FAMILIES, facts_of
from explorer.lang import language_of
from explorer.lang.en.cues import CUES as ENGLISH_CUES
from explorer.lang.found import Sentence, Span
from explorer.lang.zh.cues import CUES as CHINESE_CUES
from explorer.llm.facts.model import Link

START = 500


def judged(marked, family, confidence=0.99):
    """`[…]` is the link's subject, `{…}` its object, and `<…>` another name."""
    text, names = "", {}
    types = {"[": FAMILIES[family].subjects[0], "{": FAMILIES[family].object, "<": "organization"}
    for part in re.split(r"([\[{<].*?[\]}>])", marked):
        if part[:1] in types:
            at, mark, part = START + len(text), part[0], part[1:-1]
            names[mark] = Span(at, at + len(part), types[mark], part)
        text += part
    sentence = Sentence(text, START, known=tuple(sorted(names.values())))
    facts = facts_of([Link(names["["], family, names["{"], confidence)], sentence, language_of(text))
    assert all((fact.start, fact.end, fact.confidence) == (START, sentence.end, confidence) for fact in facts)
    return [(fact.subject.name, fact.type, fact.object.name, fact.qualifiers.stated) for fact in facts]


@pytest.mark.parametrize(
    ("marked", "family", "expected"),
    [
        (
            "[Norvik] quietly bought rival {Calder} in May 2019 for $40 million.",
            "owns",
            ("Norvik", "acquired", "Calder", {"since": "2019-05", "amount": 40e6, "currency": "USD"}),
        ),
        ("[Norvik] bought a 20% stake in {Calder}.", "owns", ("Norvik", "invested_in", "Calder", {"share": 20})),
        ("[Norvik], the owner of {Calder}, bought <Tessel> in 2020.", "owns", ("Norvik", "owns", "Calder", {})),
        ("{Calder} is run as a unit within [Norvik].", "owns", ("Calder", "part_of", "Norvik", {})),
        ("[Norvik] sold {Calder} in 2021.", "owns", ("Norvik", "owns", "Calder", {"until": "2021", "ended": True})),
        ("<Norvik> sold {Calder} to [Tessel].", "owns", ("Tessel", "acquired", "Calder", {})),
        ("[Ida Berg], president of {Norvik}, agreed.", "work", ("Ida Berg", "leads", "Norvik", {})),
        ("[Ida Berg], vice president of {Norvik}, agreed.", "work", ("Ida Berg", "works_at", "Norvik", {})),
        (
            "[Ida Berg] Retired Vice Chair of Banking, {Norvik}",
            "work",
            ("Ida Berg", "works_at", "Norvik", {"ended": True}),
        ),
        (
            "[Ida Berg] joined <Tessel> in 2001 from {Norvik}.",
            "work",
            ("Ida Berg", "works_at", "Norvik", {"ended": True}),
        ),
        ("[Ida Berg] joined {Norvik}’s Board in 2007.", "work", ("Ida Berg", "member_of", "Norvik", {"since": "2007"})),
        ("It owns {Calder}, a business [Norvik] acquired.", "owns", ("Norvik", "acquired", "Calder", {})),
        ("[Norvik] built ten engines for {Calder}.", "supplies", ("Norvik", "supplies", "Calder", {})),
        (
            "[Ida Berg] served as manager of <Tessel> from 2007 to 2012 and president of {Norvik} from 2012 to 2014.",
            "work",
            ("Ida Berg", "leads", "Norvik", {"ended": True}),
        ),
        ("Так считает глава «{Севлед}» [Олег Громов].", "work", ("Олег Громов", "leads", "Севлед", {})),
        ("Так считает замглавы «{Севлед}» [Олег Громов].", "work", ("Олег Громов", "works_at", "Севлед", {})),
        ("В 2019 году «[Норвик]» выкупил «{Севлед}».", "owns", ("Норвик", "acquired", "Севлед", {"since": "2019"})),
        ("[华岭]旗下的{青禾}发布了公告。", "owns", ("青禾", "part_of", "华岭", {})),
        ("[华岭]持有{青禾}30%的股份。", "owns", ("华岭", "owns", "青禾", {"share": 30})),
    ],
)
def test_cue_words_pick_the_type_and_the_rules_give_the_values(marked, family, expected):
    assert judged(marked, family) == [expected]


@pytest.mark.parametrize(
    "marked",
    [
        "[Norvik] never bought {Calder}.",
        "[Norvik] plans to buy {Calder}.",
        "[Norvik] agreed to acquire {Calder}.",
        "[Norvik] discussed its proposed acquisition of {Calder}.",
        "[Norvik] announced its acquisition of {Calder}.",
        "[Norvik]'s acquisition of {Calder} will raise its debt.",
        "[Norvik] sold two million shares of {Calder}, or all its ownership.",
        "[Norvik] sold the investment in {Calder}.",
        "[Norvik] reportedly bought {Calder}.",
        "Has [Norvik] bought {Calder}?",
        "If [Norvik] buys {Calder}, prices rise.",
        "The plaintiff contends that [Norvik] owns {Calder}.",
        "[Norvik] bought {Calder}, a paper wrote, but this was never confirmed.",
        "«[Норвик]» не покупал «{Севлед}».",
        "«[Норвик]» намерен выкупить «{Севлед}».",
        "По слухам, «[Норвик]» купил «{Севлед}».",
        "[华岭]拟收购{青禾}。",
        "[华岭]并未持有{青禾}的股份。",
        "[华岭]收购{青禾}失败。",
        "[Norvik]'s takeover of {Calder} was blocked.",
        "据传[华岭]收购了{青禾}。",
    ],
)
def test_denials_plans_and_rumours_veto_the_model(marked):
    assert judged(marked, "owns") == []


def test_a_russian_fact_needs_more_confidence():
    assert judged("[Norvik] owns {Calder}.", "owns", 0.7)
    assert judged("[Норвик] владеет {Калдером}.", "owns", 0.8)
    assert not judged("[Норвик] владеет {Калдером}.", "owns", 0.7)


def test_a_fact_with_no_cue_word_needs_more_confidence():
    assert judged("[Norvik] of {Leeds} grew.", "based") == [("Norvik", "located_in", "Leeds", {})]
    assert judged("[Norvik] of {Leeds} grew.", "based", 0.8) == []
    assert judged("[Norvik] swallowed {Calder}.", "owns") == []
    assert judged("[Norvik] bought {Calder}.", "owns", 0.85) != []
    assert judged("[Norvik] bought {Calder}.", "owns", 0.55) == []


@pytest.mark.parametrize(
    ("name", "is_name"),
    [("远山水泥", True), ("朝阳证券", True), ("清洁能源", False), ("水泥", False), ("的远山集团", False)],
)
def test_a_doubtful_chinese_name_of_everyday_words_needs_a_trade(name, is_name):
    span = Span(2, 2 + len(name), "organization", "", tentative=True)
    assert CHINESE_CUES.is_no_name(f"目前{name}表示同意。", span) != is_name


@pytest.mark.parametrize(("name", "is_name"), [("Landgravine", False), ("Regent of Tyre", False), ("Ida Graf", True)])
def test_a_noble_title_is_nobody(name, is_name):
    assert ENGLISH_CUES.is_no_name(f"{name} married.", Span(0, len(name), "person", name)) != is_name


@pytest.mark.parametrize(
    ("before", "name", "is_name"),
    [
        ("Vice President, ", "Consumer Health", False),
        ("Group President, ", "Asia & Europe", False),
        ("Vice President, ", "Norvik", True),
        ("Vice President, ", "Consumer Health Inc", True),
        ("She joined ", "Consumer Health", True),
    ],
)
def test_what_a_post_covers_is_no_employer(before, name, is_name):
    span = Span(len(before), len(before + name), "organization", name)
    assert ENGLISH_CUES.is_no_name(f"{before}{name}.", span) != is_name


def test_a_cue_word_counts_though_it_was_taken_for_a_term():
    text = "Ida Berg joined Norvik’s Board in 2001."
    person, firm = Span(0, 8, "person", "Ida Berg"), Span(16, 22, "organization", "Norvik")
    sentence = Sentence(text, 0, known=(person, firm, Span(25, 30, "concept", "Board")))
    [fact] = facts_of([Link(person, "work", firm, 0.9)], sentence, language_of(text))
    assert (fact.type, fact.qualifiers.stated) == ("member_of", {"since": "2001"})
