import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.lang.en import rules as english
from explorer.lang.found import Sentence, Span
from explorer.model.parsed import Mark
from tests.extract.rules import assert_well_formed, names, split

PERSON, ORGANIZATION, LOCATION = "person", "organization", "location"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Edith Marlowe left Marlowe Optics.", {"Edith Marlowe": PERSON, "Marlowe Optics": ORGANIZATION}),
        ("EDITH MARLOWE declined to comment.", {"EDITH MARLOWE": PERSON}),
        ("Yesterday Tom Reed spoke.", {"Tom Reed": PERSON}),
        ("We saw Norvik CEO Ida Berg.", {"Norvik": ORGANIZATION, "Ida Berg": PERSON}),
        ("We saw Dutch Prime Minister Ida Berg.", {"Dutch": LOCATION, "Ida Berg": PERSON}),
        ("We saw Ludwig van der Berg and J. R. Reed.", {"Ludwig van der Berg": PERSON, "J. R. Reed": PERSON}),
        ('We saw Robert "Bobby" Reed.', {'Robert "Bobby" Reed': PERSON}),
        ("We saw Ida Berg of Acme Ltd.", {"Ida Berg": PERSON, "Acme Ltd": ORGANIZATION}),
        ("He served Otto II of Bavaria.", {"Otto II of Bavaria": PERSON}),
        ("The Ministry of Trade and Industry objected.", {"Ministry of Trade and Industry": ORGANIZATION}),
        ("They sued Tessel, Inc. and Reed & Sons.", {"Tessel, Inc": ORGANIZATION, "Reed & Sons": ORGANIZATION}),
        ("I'm Daniel Mercer.", {"Daniel Mercer": PERSON}),
        ("Hi, I’m Ida Berg. We're Acme Ltd. I'll call.", {"Ida Berg": PERSON, "Acme Ltd": ORGANIZATION}),
        ("Mustn't Tom Reed go? Hello Ida Berg.", {"Tom Reed": PERSON, "Ida Berg": PERSON}),
        ("Tom Reed'll ask Sean O'Neil.", {"Tom Reed": PERSON, "Sean O'Neil": PERSON}),
        ('She sang "I\'m Still Here".', {"I'm Still Here": "work"}),
        ("On 4 May Acme Ltd closed.", {"Acme Ltd": ORGANIZATION}),
        ("They left the village of Quenby.", {"Quenby": LOCATION}),
        ("Lost in the Rain is a 1939 film.", {"Lost in the Rain": "work"}),
        ('She sang "Songs of the Road".', {"Songs of the Road": "work"}),
        ("She skied at the 2010 Winter Olympics.", {"2010 Winter Olympics": "event"}),
        ("The tests pass in GPT-4 and PostgreSQL.", {"GPT-4": "product", "PostgreSQL": "product"}),
        ("Revenue grew. Mark the box. Testing is hard. Americans like it. Password rules apply.", {}),
        ("The page is in Russian, English and Chinese.", {}),
    ],
)
def test_names_have_exact_bounds_and_types(text, expected):
    assert names(english, text) == expected


def test_an_abbreviation_is_no_person_for_being_listed_with_one():
    spans = english.find(split("We met OEMs and Ida Berg.")).spans
    assert {span.name: span.type for span in spans} == {"OEM": "concept", "Ida Berg": PERSON}


def test_a_surname_takes_the_type_of_the_full_name():
    assert names(english, "Nora Baker signed it. Baker left.")["Baker"] == PERSON


def test_a_nationality_is_a_mention_of_its_country():
    assert [span.name for span in english.find(split("A Dutch bank failed.")).spans] == ["Netherlands"]


def test_title_case_in_a_heading_makes_no_name():
    sentences = [Sentence("Getting Started With Quenby", 0, "heading"), *split("We installed Quenby.", 40)]
    assert {span.name for span in english.find(sentences).spans if not span.tentative} == {"Quenby"}


def test_a_title_that_the_text_defines_is_one_name():
    sentences = [Sentence("Il vento di sera (ship)", 0, "heading"), *split("Il vento di sera was a ferry.", 40)]
    assert [span.name for span in english.find(sentences).spans] == ["Il vento di sera"] * 2


def test_a_noun_phrase_counts_once_it_recurs():
    assert names(english, "We ran the load test.") == {}
    spans = english.find(split("We ran the load test. The new load tests failed.")).spans
    assert [(span.name, span.tentative) for span in spans] == [("load test", False)] * 2


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("A reset link is an address.", "reset link"),
        ("An idempotency key is a value.", "idempotency key"),
        ("We rely on continuous integration (CI) here.", "continuous integration"),
        ("This is called fuzzing.", "fuzzing"),
    ],
)
def test_a_defined_term_counts_at_once(text, term):
    assert names(english, text)[term] == "concept"


def test_a_bold_term_counts_at_once():
    sentence = Sentence("Find the beneficial owner.", 0, marks=(Mark("strong", 9, 25),))
    assert english.find([sentence]).spans == [Span(9, 25, "concept", "beneficial owner")]


def test_a_tagger_types_what_the_rules_cannot():
    sentences = split("We liked Quenby.")
    assert english.find(sentences).spans[0].type == "concept"
    assert english.find(sentences, [Span(9, 15, LOCATION, "Quenby")]).spans == [Span(9, 15, LOCATION, "Quenby")]


WORDS = "The A I J. May 4 Dr. King CEO Ida Berg Acme Ltd Leeds Dutch of the and 's who that was is a by in not owns"
WORDS += ' founded film born , ( ) " - ? İ ²'


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join), st.sampled_from(["paragraph", "heading"]))
def test_any_order_of_words_gives_well_formed_results(text, kind):
    assert_well_formed(english.find([Sentence(text, 0, kind)]), text)


def test_a_sentence_with_thousands_of_names():
    text = "Ida Berg, " * 3000 + "and Tom Reed founded Acme Ltd."
    found = english.find([Sentence(text, 0)])
    assert len(found.spans) == 3002
    assert len(found.facts) < 100


def test_a_nationality_stays_one_where_a_title_has_the_same_words():
    found = english.find(split('We saw "The Italian" twice. The Italian director was there.'))
    assert [span.name for span in found.spans] == ["The Italian", "Italy"]


def test_a_post_after_a_signers_name_does_not_make_it_a_firm():
    assert names(english, "Orwin P. Tealby Chairman. " * 4)["Orwin P. Tealby"] == PERSON
