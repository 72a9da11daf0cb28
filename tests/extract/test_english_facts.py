import pytest

from explorer.lang.en import rules as english
from tests.extract.rules import facts, split

STATED = {
    "Ida Berg founded Acme Ltd.": "Ida Berg founded Acme Ltd",
    "Acme Ltd was acquired in 2019 by Norvik AG.": "Norvik AG acquired Acme Ltd",
    "Norvik AG completed its acquisition of Acme Ltd.": "Norvik AG acquired Acme Ltd",
    "Ida Berg owns 51 percent of Acme Ltd.": "Ida Berg owns Acme Ltd",
    "Norvik AG bought a stake in Acme Ltd.": "Norvik AG invested_in Acme Ltd",
    "Acme Ltd, which is majority-owned by Norvik AG, grew.": "Norvik AG owns Acme Ltd",
    "Acme Ltd, a unit of Norvik AG, supplies IBM.": "Acme Ltd part_of Norvik AG; Acme Ltd supplies IBM",
    "Acme Ltd's chief executive, Ida Berg, spoke.": "Ida Berg leads Acme Ltd",
    "Acme Ltd appointed Ida Berg as chief executive.": "Ida Berg leads Acme Ltd",
    "Ida Berg is a director of Acme Ltd.": "Ida Berg member_of Acme Ltd",
    "Ida Berg, who works for Acme Ltd, lives in Oslo.": "Ida Berg works_at Acme Ltd; Ida Berg lives_in Oslo",
    "Founded by Ida Berg and Tom Reed, Acme Ltd grew.": "Ida Berg founded Acme Ltd; Tom Reed founded Acme Ltd",
    "Ida Berg founded and leads Acme Ltd.": "Ida Berg founded Acme Ltd; Ida Berg leads Acme Ltd",
    "Acme Ltd owns IBM, and Norvik AG owns Calder Bank.": "Acme Ltd owns IBM; Norvik AG owns Calder Bank",
    "London-based Acme Ltd grew.": "Acme Ltd located_in London",
    "Acme Ltd is based in Leeds, England.": "Acme Ltd located_in Leeds; Leeds located_in England",
    "Ida Berg (born 3 May 1950, Oslo) is a Swedish poet.": "Ida Berg born_in Oslo; Ida Berg citizen_of Sweden",
    "Ida Berg is the daughter of Tom Reed.": "Tom Reed parent_of Ida Berg",
    "Ida Berg spoke. Tom Reed left. She studied at Leeds University.": "Ida Berg studied_at Leeds University",
    "Acme Ltd grew. Its headquarters are in Leeds.": "Acme Ltd located_in Leeds",
    "Ida Berg joined Acme Ltd. The company is based in Oslo.": "Ida Berg works_at Acme Ltd; Acme Ltd located_in Oslo",
    "Acme Ltd borrowed 2 million euros from Calder Bank.": "Calder Bank lent_to Acme Ltd",
    "Acme Ltd signed a contract with Norvik AG.": "Acme Ltd partner_of Norvik AG",
    "Lost Rain is a film directed by Ida Berg.": "Ida Berg created Lost Rain",
    "Django is a web framework. It uses Python.": "Django is_a web framework; Django uses Python",
    "Tom Reed, who denied wrongdoing, owns Norvik AG.": "Tom Reed owns Norvik AG",
    "Acme Ltd not only owns Norvik AG.": "Acme Ltd owns Norvik AG",
    "Norvik AG does not own Acme Ltd.": "Norvik AG not owns Acme Ltd",
    "Norvik AG owns no shares in Acme Ltd.": "Norvik AG not owns Acme Ltd",
    "Norvik AG denied that it owns Acme Ltd.": "Norvik AG not owns Acme Ltd",
    "Ida Berg denied owning Acme Ltd.": "Ida Berg not owns Acme Ltd",
    "It is not true that Ida Berg owns Acme Ltd.": "Ida Berg not owns Acme Ltd",
    "Ida Berg has never been the owner of Acme Ltd.": "Ida Berg not owns Acme Ltd",
    "Neither Ida Berg nor Tom Reed owns Acme Ltd.": "Ida Berg not owns Acme Ltd; Tom Reed not owns Acme Ltd",
}


@pytest.mark.parametrize("text", STATED)
def test_a_sentence_states_exactly_these_facts(text):
    assert facts(english, text) == set(STATED[text].split("; "))


def test_a_list_of_cities_is_not_an_address():
    found = facts(english, "Acme Ltd has offices in Paris, Berlin and Madrid.")
    assert found == {f"Acme Ltd operates_in {city}" for city in ("Paris", "Berlin", "Madrid")}


@pytest.mark.parametrize(
    "text",
    [
        "Norvik AG plans to buy and run Acme Ltd.",
        "Norvik AG will acquire Acme Ltd.",
        "Acme Ltd is being acquired by Norvik AG.",
        "She'd buy Acme Ltd.",
        "Ida Berg'll buy Acme Ltd.",
        "Does Norvik AG own Acme Ltd?",
        "If Norvik AG buys Acme Ltd, prices rise.",
        "Should Norvik AG buy Acme Ltd, prices rise.",
        "Norvik AG reportedly owns Acme Ltd.",
        "There is no evidence that Ida Berg owns Acme Ltd.",
        "Ida Berg asked Tom Reed to join Acme Ltd.",
        "The founder of Acme Ltd bought Calder Bank.",
        "Tom Reed's brother owns Calder Bank.",
        "Ida Berg found Acme Ltd in a poor state.",
        "Acme Ltd praised Norvik AG in London.",
    ],
)
def test_these_state_no_fact(text):
    assert facts(english, text) == set()


def test_a_pronoun_points_at_the_earlier_name_and_quotes_its_own_sentence():
    text = "Ida Berg spoke. She leads Acme Ltd."
    (fact,) = english.find(split(text)).facts
    assert (fact.subject.start, text[fact.start : fact.end]) == (0, "She leads Acme Ltd.")


def test_a_fact_types_an_unknown_name():
    (fact,) = english.find(split("Acme Ltd owns Quenby.")).facts
    assert fact.object.type == "organization"
