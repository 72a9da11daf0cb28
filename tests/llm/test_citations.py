import pytest

from explorer.model.answer import Source
from explorer.model.graph import Quote
from explorer.query.citations import check_citations

TEXTS = [
    "Acme makes anvils. Ida Berg has led Acme since 12 March 2019.\nRevenue was 1,250,000.50 euros, up 0.125.",
    "Компания «Северный лёд» хранит рыбу. Её купил «Орван» за 3 400 000 рублей.",
    "海澜公司位于青岛。陈伟创立了海澜公司。",
]
SOURCES = [Source(n, Quote(f"{n}.pdf", n + 4, 100, 100 + len(t), t, f"p{n}")) for n, t in enumerate(TEXTS, 1)]


@pytest.mark.parametrize(
    ("answer", "number", "quote"),
    [
        ("Berg leads Acme [1].", 1, "Ida Berg has led Acme since 12 March 2019."),
        ("Something else. Acme makes anvils. [1]", 1, "Acme makes anvils."),
        ("Её купил Орван [2].", 2, "Её купил «Орван» за 3 400 000 рублей."),
        ("创立者是陈伟【3】。", 3, "陈伟创立了海澜公司。"),
        ("It stores fish [Source 2].", 2, TEXTS[1]),
    ],
)
def test_a_citation_resolves_to_file_page_and_the_sentence_meant(answer, number, quote):
    [citation], warnings, _ = check_citations(answer, SOURCES)
    assert (citation.number, citation.document, citation.page) == (number, f"{number}.pdf", number + 4)
    assert citation.quote == quote == TEXTS[number - 1][citation.start - 100 : citation.end - 100]
    assert not warnings


@pytest.mark.parametrize("markers", ["[1][2][3]", "[1, 2; 3]", "[1-3]", "[3] and [1–2]"])
def test_lists_and_ranges(markers):
    assert [citation.number for citation in check_citations(f"So {markers}.", SOURCES)[0]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("answer", "warning"),
    [
        ("Berg leads Acme [1][7].", "cites [7]"),
        ("Berg leads Acme.", "cites no source"),
        ("Use `rows[1]`.", "cites no source"),
        ('It says "Acme makes rockets" [1].', "Acme makes rockets"),
        ("Сказано: «компания хранит золото» [2].", "хранит золото"),
        ("文件说「海澜公司位于北京」[3]。", "位于北京"),
        ("> Berg resigned in disgrace [1]", "resigned"),
        ('It says "Ida Berg has led Acme" [2].', "but in [1]"),
        ("Revenue was 1,350,000 euros [1].", "1,350,000"),
        ("She has led it since 2018 [1].", "2018"),
        ("It is up 125 [1], or 1.25.", "1.25"),
    ],
)
def test_what_is_not_in_the_sources_is_flagged(answer, warning):
    assert warning in check_citations(answer, SOURCES).warnings[0]


@pytest.mark.parametrize(
    "answer",
    [
        'It says "IDA BERG has led … since 12 March" [1].',
        "Купили «Северный лед» [2].",
        "Речь о «компании Северный» [2].",
        "Выручка — 1 250 000,5 евро [1], цена — 3,400,000 [2].",
        "С 12.03.2019 [1].",
        "10. There are 2 firms [1].\n11. See page 5.",
        'You asked about "the year 1999" [1].',
    ],
)
def test_other_ways_to_write_the_same_are_not_flagged(answer):
    assert check_citations(answer, SOURCES, "What of the year 1999?")[1] == []


DEAL = "Norvik Holdings bought Pellam Audit for $9 million on 4 May 2021. Ivo Marrak, who owns five percent, signed."
TABLE = "Revenue, in millions of dollars\nYear | Revenue\n2022 | 4,310"
DEALS = [Source(n, Quote("a.md", None, 0, len(t), t)) for n, t in enumerate([DEAL, TABLE, *TEXTS[1:]], 1)]


@pytest.mark.parametrize(
    ("answer", "unsupported"),
    [
        ("Norvik bought Pellam Audit for 9 billion [1].", ["9 billion"]),
        ("Norvik paid $7 [1].", ["7"]),
        ("It was signed on 4 June 2021 [1].", ["4 June 2021"]),
        ("Rita Oakhurst signed it for Norvik Holdings [1].", ["Rita Oakhurst"]),
        ("Revenue was 4,310 [1].", ["4,310"]),
        ("Revenue was 4,310. It was 2022 [1]. Ivo Marrak signed [2].", ["4,310", "2022", "Ivo Marrak"]),
        ("Сделку на 9 млрд долларов подписал Пётр Волков [1].", ["9 млрд", "Пётр Волков"]),
        ("Её купил «Орван» за 3,5 млн рублей [3].", ["3,5 млн"]),
        ("王建国创立了海澜公司[4]。", ["王建国"]),
        ("Norvik Holdings Ltd paid 9,000,000 dollars in May 2021; Mr Marrak owns 5% [1].", []),
        ("It cost $9m. [1] Revenue was $4,310 million in 2022 [2].", []),
        ("Иво Маррак подписал сделку на 9 млн долларов 04.05.2021 [1].", []),
        ("«Орваном» уплачено 3,4 млн рублей [3].", []),
        ("Chen Wei founded it in Qingdao [4].", []),
    ],
)
def test_a_number_date_or_name_that_the_cited_source_lacks_is_found_in_place(answer, unsupported):
    checked = check_citations(answer, DEALS)
    assert [answer[start:end] for start, end in checked.unsupported] == unsupported
    assert bool(checked.warnings) is bool(unsupported)
