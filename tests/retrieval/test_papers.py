import json

import pytest

from explorer import Workspace
from explorer.model.search import Filter
from explorer.query.retrieve.papers.periods import Period, asked_periods
from tests.retrieval.folder import documents
from tests.retrieval.papers import FILES


@pytest.fixture(scope="module")
def papers(make_graph):
    with Workspace(make_graph("papers", FILES)) as workspace:
        yield workspace


@pytest.mark.parametrize(
    "question",
    [
        "What is the governing law of the Harlow Castings agreement?",
        "governing law harlow",
        "Under the Supply Agreement between Harlow Castings Ltd and Brightmoor Engines Inc., which law applies?",
    ],
)
def test_the_party_picks_the_contract_and_the_rest_picks_the_clause(papers, question):
    result = papers.search(question)
    answer = result.answers[0]
    assert (answer.document, documents(result)[0]) == ("contracts/a.md",) * 2
    assert answer.text.endswith("the State of Ohio.")
    assert papers.graph.text(answer.document)[answer.start : answer.end] == answer.text
    assert "Harlow Castings" in " ".join(result.hits[0].why)


@pytest.mark.parametrize(
    ("question", "scope"),
    [("Must the supplier carry insurance under the {party} agreement?", False), ("Is insurance required?", True)],
)
def test_a_contract_without_the_clause_gives_no_answer(papers, question, scope):
    def asked(party, path):
        return papers.search(question.format(party=party), within=Filter(documents=(path,)) if scope else None)

    assert "one million pounds" in asked("Verrill", "contracts/b.md").answers[0].text
    silent = asked("Harlow", "contracts/a.md")
    assert (silent.answers, silent.silent[:1]) == ((), ("contracts/a.md",))
    assert silent.hits


def test_a_contract_is_silent_on_what_no_paper_speaks_of_and_the_model_is_still_asked(papers):
    result = papers.search("Are parrots allowed under the Verrill agreement?")
    assert (result.answers, result.silent, result.relevant) == ((), ("contracts/b.md",), True)


@pytest.mark.parametrize("question", ["Verrill", "the Verrill agreement", "?!", "Каким правом регулируется договор?"])
def test_a_question_with_no_words_to_judge_by_is_not_refused(papers, question):
    result = papers.search(question, within=Filter(documents=("contracts/b.md",)))
    assert result.hits and not result.silent


@pytest.mark.parametrize(("period", "capex"), [("FY2022", "922"), ("FY21", "811"), ("the latest report", "1033")])
def test_a_term_leads_to_the_row_of_its_year(papers, period, capex):
    result = papers.search(f"What was Tessaly's capex in {period}?")
    assert result.answers[0].text.startswith(f"Purchases of property and equipment | ({capex})")
    assert result.hits[0].columns.startswith("In thousands | 20")


@pytest.mark.parametrize(
    ("question", "stores"),
    [
        ("How many stores did Tessaly run in 2021 and in 2023?", {"40", "51"}),
        ("How has the number of Tessaly stores changed over time?", {"40", "44", "51"}),
    ],
)
def test_each_period_gets_a_hit_and_an_answer(papers, question, stores):
    result = papers.search(question)
    assert {hit.passage.text.split()[2] for hit in result.hits[: len(stores)]} == stores
    assert {answer.text.split()[2] for answer in result.answers} == stores


def test_an_amendment_stands_above_the_rule_that_it_changes(papers):
    result = papers.search("When must Brightmoor pay an invoice?")
    assert [(hit.passage.document, hit.date) for hit in result.hits[:2]] == [
        ("contracts/c.md", "2022-05-05"),
        ("contracts/a.md", "2020-03-03"),
    ]
    assert result.hits[0].why[0] == "amends contracts/a.md"
    assert ['"60"' in result.answers[0].text, "30 days" in result.answers[1].text] == [True, True]
    assert documents(papers.search("What is the governing law of the Harlow agreement?"))[0] == "contracts/a.md"


def test_a_named_document_outside_the_filter_stays_out(papers):
    result = papers.search("What is the governing law of the Harlow agreement?", within=Filter(paths=("reports",)))
    assert {path.split("/")[0] for path in documents(result)} == {"reports"}


def test_a_chain_leads_from_one_long_paper_to_another(papers):
    result = papers.search("Who owns the company that acquired Pennard Freight?")
    assert documents(result)[:2] == ["notes/one.md", "notes/two.md"]
    assert result.answers[0].text == "Ruta Ozolina owns Kelmscott Holdings."


def test_the_command_gives_the_answers(papers, run):
    found = json.loads(run("search", "Verrill insurance", "-w", papers.location, "--mode", "keyword", "--json")[1])
    answer = found["answers"][0]
    assert papers.graph.text(answer["document"])[answer["start"] : answer["end"]] == answer["quote"]
    assert answer["page"] is None and found["silent"] == []


def test_the_first_answer_is_the_end_of_the_chain(samples):
    first, second, *_ = samples.search("Who owns the company that acquired Orvane Logistics?").answers
    assert "Viktor Lanskoy" in first.text
    assert "acquired" in second.text


@pytest.mark.parametrize(
    ("question", "periods"),
    [
        ("Sales in Q2 2023 against the third quarter of FY2022", [Period(2023, 2), Period(2022, 3)]),
        ("Выручка за 1 квартал 2021 года", [Period(2021, 1)]),
        ("2020年第四季度的营收", [Period(2020, 4)]),
        ("Who paid $2019 or 1,2020 or 20215?", []),
    ],
)
def test_periods(question, periods):
    assert list(asked_periods(question).periods) == periods
