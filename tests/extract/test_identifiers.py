"""Numbers, namesakes and whole names, from texts to identities."""

import pytest

from tests.extract.small_graph import SmallGraph

INN, OTHER_INN = "7701234560", "5024093363"


def identifiers(text):
    found = SmallGraph(text).identities
    return {f"{one.name}: {' '.join(own)}" for one in found for use in one.uses for own in use.name.identifiers}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"ИНН ООО «Вега» — {INN}. ИНН АО «Гранит» — 7701234561.", {f"ООО «Вега»: inn {INN}"}),
        (f"ООО «Вега» заплатило поставщику, ИНН {INN} которого указан в счёте.", set()),
        (
            f"ООО «Вега»\n\nр/с 40702810400000000001 в ПАО Сбербанк\n\nИНН/КПП {INN}/770101001\n\n"
            "Тел.: 8 (495) 123-45-67",
            {f"ООО «Вега»: inn {INN}", "ООО «Вега»: phone +74951234567"},
        ),
        (
            "Иск к ИП Зуевой Анне Ильиничне (ИНН 500100732259, ОГРНИП 304500116000157).",
            {"Анна Ильинична Зуева: inn 500100732259", "Анна Ильинична Зуева: ogrn 304500116000157"},
        ),
        (
            f"| Поставщик | Покупатель |\n|-|-|\n| ООО «Вега» | АО «Гранит» |\n| ИНН {INN} | ИНН {OTHER_INN} |",
            {f"ООО «Вега»: inn {INN}", f"АО «Гранит»: inn {OTHER_INN}"},
        ),
        (
            f"ООО «Вега» и АО «Гранит»\n\nИНН {INN} ИНН {OTHER_INN}",
            {f"ООО «Вега»: inn {INN}", f"АО «Гранит»: inn {OTHER_INN}"},
        ),
        (f"ООО «Вега»\n\n<p hidden>ИНН {INN}</p>\n\n~~ИНН {OTHER_INN}~~", set()),
        (f"| ИНН | Компания |\n|-|-|\n| {INN} | ООО «Вега» |", {f"ООО «Вега»: inn {INN}"}),
        (
            "Norcott Ltd is registered in England, company number 01234567. Its LEI is 5493001KJTIIGC8Y1R12.",
            {"Norcott Ltd: company_number 01234567", "Norcott Ltd: lei 5493001KJTIIGC8Y1R12"},
        ),
        ("Norcott Ltd (LEI 5493001KJTIIGC8Y1R13) paid a supplier with company number 07654321.", set()),
        (
            "Varley plc (ISIN US0378331005), IBAN GB82 WEST 1234 5698 7654 32, is at 12 Mill Road, Leeds.",
            {
                "Varley plc: isin US0378331005",
                "Varley plc: iban GB82WEST12345698765432",
                "Varley plc: address leeds, mill, 12",
            },
        ),
        (
            "Dana Forsyth can be reached at +44 20 7946 0958 or Dana@Norvex.example.",
            {"Dana Forsyth: phone +442079460958", "Dana Forsyth: email dana@norvex.example"},
        ),
        (
            "華星科技有限公司（統一社會信用代碼：91110000600037341L），電話：010-65881234。",
            {"華星科技有限公司: uscc 91110000600037341L", "華星科技有限公司: phone +861065881234"},
        ),
    ],
)
def test_a_number_goes_to_its_holder_or_to_nobody(text, expected):
    assert identifiers(text) == expected


@pytest.mark.parametrize(
    ("texts", "written", "nodes"),
    [
        ([f"Счёт выставило ООО «Вега», ИНН {INN}.", f"ООО «Вега» (ИНН {OTHER_INN}) закрылось."], "ООО «Вега»", 2),
        ([f"Сделку заключили ООО «Вега» (ИНН {INN}) и ООО «Вега» (ИНН {OTHER_INN})."], "ООО «Вега»", 2),
        ([f"Счёт выставило ООО «Вега», ИНН {INN}.", "ООО «Вега» закрылось."], "ООО «Вега»", 1),
        (["Иван Петров (род. 1950) живёт в Туле. Иван Петров, 1991 г.р., живёт в Твери."], "Иван Петров", 2),
        (["Imre Kaldor is a poet. He was born in 1944.", "Born in 1980, Imre Kaldor is a banker."], "Imre Kaldor", 2),
        (["Imre Kaldor (born 3 May 1944) is a poet.", "Imre Kaldor, born in 1944, left."], "Imre Kaldor", 1),
        (["She lives in Portland, Maine.", "He lives in Portland, Oregon."], "Portland", 2),
        (["She lives in Houston, Texas.", "He lives in Houston, United States."], "Houston", 1),
        (["张伟，男，1950年出生。", "张伟（1991年生）是律师。"], "张伟", 2),
    ],
)
def test_namesakes_are_as_many_as_the_text_tells_apart(texts, written, nodes):
    assert len({node.id for node in SmallGraph(*texts).nodes(written)}) == nodes


def test_a_name_that_fits_two_namesakes_joins_neither_and_is_suggested():
    graph = SmallGraph("Imre Kaldor, born in 1944, left.", "Imre Kaldor, born in 1980, came.", "We met Imre Kaldor.")
    old, young, unknown = graph.nodes("Imre Kaldor")
    assert set(unknown.lookalikes) == {old.id, young.id}
    assert old.lookalikes == young.lookalikes == (unknown.id,)


def test_a_bare_place_means_the_usual_one():
    regions = ("Paris, France", "Paris, France", "Paris, Texas", "Paris")
    first, second, texan, bare = SmallGraph(*(f"She lives in {place}." for place in regions)).nodes("Paris")
    assert first is second is bare is not texan


def test_one_insurer_is_one_node_under_every_spelling():
    graph = SmallGraph(
        "Отчёт сдало Акционерное общество Страховая компания «Кедр».",
        'Акции ЗАО СК "КЕДР" выросли.',
        "Собрание АО «СК «Кедр» прошло вчера.",
        "Директор АО Страховой компании «Кедр» выступил.",
    )
    assert list(graph.types.values()).count("organization") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Kelvara Ltd is a subsidiary of Kelvara Holdings Ltd.",
        "Orvane GmbH is a subsidiary of Orvane.",
        "ПАО «Луч» владеет АО «Луч».",
        "ООО «ТД «Вега» владеет ООО «Вега».",
    ],
)
def test_a_firm_related_to_its_namesake_is_another_firm(text):
    graph = SmallGraph(text)
    assert len(graph.identities) == 2
    assert len(graph.facts) == 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Thanks Dirk. It was signed by Tom Watson Date: 4 May.", "Dirk; Tom Watson"),
        ("Head of Research Ivo Marrak met Chief Inspector Peter Ashdown.", "Ivo Marrak; Peter Ashdown"),
        ("He hired Harlow, Finch, Okoro & Vance LLP.", "Harlow, Finch, Okoro & Vance LLP"),
        ("He hired KPMG, Ernst & Young LLP.", "KPMG; Ernst & Young LLP"),
        ("Harbour Fund 2 LP bought Acme (New Zealand) Limited.", "Harbour Fund 2 LP; Acme (New Zealand) Limited"),
        ("Present: Lindgren, Sofia; Marrak, Ivo (chair)", "Sofia Lindgren; Ivo Marrak"),
        ("It is in Exhibit B and Item 8 of the Report of Norcott Ltd.", "Norcott Ltd"),
        ("She sued the Securities and Exchange Commission.", "Securities and Exchange Commission"),
        ("от ответчика: Малков К.В.; Панкова А.В. по доверенности", "К. В. Малков; А. В. Панкова"),
        ("Взыскать с Панкова А.В. долг.", "А. В. Панков"),
        ("Долг взыскан с КОТОВОЙ ЛИДИИ ПАВЛОВНЫ.", "Лидия Павловна Котова"),
        ("Адрес: РОССИЯ, Г. СОЧИ, ул. Пушкина, д. 5.", "РОССИЯ; СОЧИ"),
    ],
)
def test_names_are_whole_and_nothing_clings_to_them(text, names):
    assert {name for name, type in SmallGraph(text).types.items() if type != "concept"} == set(names.split("; "))


def test_a_short_name_in_quotation_marks_does_not_make_a_firm_a_work():
    graph = SmallGraph('She plays for Teardrop Putter Corporation ("TPC"). TPC pays her.')
    assert graph.types == {"Teardrop Putter Corporation": "organization"}


@pytest.mark.usefixtures("in_process")
def test_numbers_are_looked_up_and_a_shared_phone_is_only_a_lead(workspace, write_folder):
    files = {
        "a.txt": "Norcott Ltd (company number 01234567, tel. +44 20 7946 0958) sells paper.",
        "b.txt": "Varley Ltd, tel. 020 7946 0958, sells ink. Mr. Kaldor owns it.",
        "c.txt": "Imre Kaldor lives in Leeds.",
    }
    workspace.ingest(write_folder(files), vectors=False)
    graph = workspace.graph
    norcott = graph.node("Company No. 01234567")
    assert norcott.name == "Norcott Ltd"
    assert {node.name for node in graph.find("+44 (20) 7946-0958")} == {"Norcott Ltd", "Varley Ltd"}
    leads = {shared.value: [node.name for node in others] for shared, others in graph.leads(norcott).items()}
    assert leads == {"+442079460958": ["Varley Ltd"]}
    [pair] = workspace.edits.suggestions()
    assert {node.name for node in pair} == {"Imre Kaldor", "Kaldor"}
    workspace.edits.dismiss(*(node.id for node in pair))
    assert workspace.edits.suggestions() == []


@pytest.mark.usefixtures("in_process")
def test_identity_by_number_follows_files_in_any_order(workspace, write_folder):
    files = {
        "a.txt": "Norcott Ltd (company number 01234567) sells paper.",
        "b.txt": "Ashby Paper Ltd, company no. 1234567, owns Elm Ltd.",
        "c.txt": "Norcott Ltd (company number 07654321) sells ink.",
    }

    def firms():
        workspace.ingest(folder, vectors=False)
        return workspace.graph.top_nodes(20, types=["organization"])

    folder = write_folder(files)
    together = firms()
    assert sorted(node.documents for node in together) == [1, 1, 2]
    for name, text in files.items():
        (folder / name).write_text("Nothing is here.", encoding="utf-8")
        assert len(firms()) == {"a.txt": 3, "b.txt": 2, "c.txt": 2}[name]
        (folder / name).write_text(text, encoding="utf-8")
        assert firms() == together
