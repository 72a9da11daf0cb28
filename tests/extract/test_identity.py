import random
import subprocess
import sys

import pytest

from explorer.ingest.resolve import resolve
from explorer.model.evidence import block_of
from tests.extract.small_graph import SmallGraph

SAME = [
    ("Приехал Пётр Королёв.", "Пётр Королёв", "Мы ждали Петра Королева.", "Петра Королева"),
    ("Акции ПАО «Лукойл» выросли.", "ПАО «Лукойл»", "Он ушёл из «Лукойла».", "Лукойла"),
    ("Выступил Олег Иванович Смирнов.", "Олег Иванович Смирнов", "Отчёт сдал Смирнов О. И. вчера.", "Смирнов О. И"),
    ("Выступил Олег Иванович Смирнов.", "Олег Иванович Смирнов", "Отчёт сдал Олег Смирнов.", "Олег Смирнов"),
    ("Выступил Дмитрий Соколов.", "Дмитрий Соколов", "The talk was given by Dmitry Sokolov.", "Dmitry Sokolov"),
    ("Выступил Алексей Хохлов.", "Алексей Хохлов", "The talk was given by Alexey Khokhlov.", "Alexey Khokhlov"),
    ("Выступила Юлия Зайцева.", "Юлия Зайцева", "The talk was given by Yulia Zaitseva.", "Yulia Zaitseva"),
    ("Выступил Евгений Фёдоров.", "Евгений Фёдоров", "The talk was given by Yevgeny Fedorov.", "Yevgeny Fedorov"),
    ("Он работает в Яндексе.", "Яндексе", "She works at Yandex.", "Yandex"),
    ("They sued Tessel Optics Ltd.", "Tessel Optics Ltd", "She works at Tessel Optics.", "Tessel Optics"),
    ("# Tomas Brandt\n\nTomas Peter Brandt was a poet.", "Tomas Peter Brandt", "We met Tomas Brandt.", "Tomas Brandt"),
    ("They sued Norvik ASA.", "Norvik ASA", "She works at Norvik.", "Norvik"),
    ("Мы провели \u0410/B тест.", "\u0410/B", "We ran A/B on the site.", "A/B"),
    ("Сервис написан на \u0421++ давно.", "\u0421++", "It is written in C++ too.", "C++"),
    ("She works at Mi\u0441rosoft.", "Mi\u0441rosoft", "He works at Microsoft.", "Microsoft"),
    ("Он живёт в \x4dоскве.", "\x4dоскве", "Она живёт в Москве.", "Москве"),
    ("We met José Álvarez.", "José Álvarez", "We met Jose Alvarez.", "Jose Alvarez"),
    ("他在华星科技有限公司工作。", "华星科技有限公司", "她在华星科技公司工作。", "华星科技公司"),
]


@pytest.mark.parametrize(("first", "a", "second", "b"), SAME)
def test_spellings_of_one_name_are_one_node(first, a, second, b):
    graph = SmallGraph(first, second)
    one, other = ({node.id for text, node in graph.mentions if text.rstrip(".") == name} for name in (a, b))
    assert one
    assert one == other


@pytest.mark.parametrize(
    ("first", "a", "second", "b"),
    [
        ("Пришёл Евгений Орлов.", "Евгений Орлов", "Пришла Евгения Орлова.", "Евгения Орлова"),
        ("Пришёл Олег Иванович Орлов.", "Олег Иванович Орлов", "Пришёл Олег Петрович Орлов.", "Олег Петрович Орлов"),
        ("Он уехал в Австрию.", "Австрию", "Он уехал в Австралию.", "Австралию"),
        ("Он уехал в Иран.", "Иран", "Он уехал в Ирак.", "Ирак"),
        ("We met Tomas Brandt Jr. there.", "Tomas Brandt Jr.", "We met Tomas Brandt there.", "Tomas Brandt"),
        ("We met Tomas Peter Brandt there.", "Tomas Peter Brandt", "We met Tomas Brandt there.", "Tomas Brandt"),
        (
            "It fell to James I of Scotland.",
            "James I of Scotland",
            "So did James IV of Scotland.",
            "James IV of Scotland",
        ),
        ("They sued Limited Brands Inc today.", "Limited Brands Inc", "They sued Brands Inc today.", "Brands Inc"),
        ("Сервис написан на C++ давно.", "C++", "Сервис написан на C# давно.", "C#"),
    ],
)
def test_namesakes_stay_apart(first, a, second, b):
    graph = SmallGraph(first, second)
    assert graph.node(a) is not graph.node(b)


def test_a_short_name_that_fits_two_people_joins_neither_and_is_suggested():
    graph = SmallGraph("Пришёл Олег Иванович Орлов.", "Пришёл Олег Петрович Орлов.", "Пришёл Олег Орлов.")
    fuller = {graph.node("Олег Иванович Орлов").id, graph.node("Олег Петрович Орлов").id}
    assert set(graph.node("Олег Орлов").lookalikes) == fuller


def test_one_initial_or_one_changed_letter_is_only_a_suggestion():
    graph = SmallGraph("We met Edith Marlowe.", "We met E. Marlowe.", "We met Edith Marlow.")
    assert set(graph.node("Edith Marlowe").lookalikes) == {graph.node("E. Marlowe").id, graph.node("Edith Marlow").id}


def test_short_forms_follow_gender_inside_a_document():
    graph = SmallGraph("Олег Шевченко и Анна Шевченко открыли кафе. Шевченко сказала одно. Шевченко сказал другое.")
    assert [node.name for node in graph.nodes("Шевченко")] == ["Анна Шевченко", "Олег Шевченко"]


def test_a_bare_surname_in_an_oblique_case_finds_its_owner():
    graph = SmallGraph("Анна Лебедева открыла кафе. У Лебедевой много гостей.", "Мы говорили с Лебедевой о погоде.")
    assert [node.name for node in graph.nodes("Лебедевой")] == ["Анна Лебедева", "Лебедева"]


def test_an_abbreviation_with_two_meanings_follows_its_own_document():
    graph = SmallGraph(
        "The European Space Agency (ESA) grew.",
        "The Electrical Safety Authority (ESA) shrank.",
        "She wrote to ESA in May.",
    )
    first, second, unknown = graph.nodes("ESA")
    assert (first.name, second.name) == ("European Space Agency", "Electrical Safety Authority")
    assert set(unknown.lookalikes) == {first.id, second.id}


def test_an_abbreviation_defined_once_holds_for_the_folder():
    graph = SmallGraph("The European Space Agency (ESA) grew.", "She wrote to ESA in May.")
    assert {node.name for node in graph.nodes("ESA")} == {"European Space Agency"}


def test_a_heading_gives_the_short_name_that_other_documents_use():
    graph = SmallGraph("# Frank Baker\n\nFrank William Baker was a poet.", "We met Frank Baker in May.")
    assert [node.name for node in graph.nodes("Frank Baker")] == ["Frank William Baker"] * 2


def test_the_result_depends_neither_on_order_nor_on_other_blocks():
    uses = SmallGraph(*(text for row in SAME for text in row[::2])).uses
    whole = resolve(uses)
    assert resolve(random.Random(1).sample(uses, len(uses))) == whole
    blocks = sorted({block_of(use.name.form) for use in uses})
    assert [i for block in blocks for i in resolve([u for u in uses if block_of(u.name.form) == block])] == whole
    assert sorted(use for identity in whole for use in identity.uses) == sorted(uses)
    assert all(identity.id in {use.name.form for use in identity.uses} for identity in whole)


def test_english_text_loads_no_russian_or_chinese_model():
    script = (
        "import sys; from tests.extract.small_graph import SmallGraph;"
        "assert SmallGraph('Leo Tolstoy (Russian: Лев Толстой) was a writer who lived near Tula.').types;"
        "assert not {'natasha', 'pymorphy2', 'jieba'} & set(sys.modules)"
    )
    root = __file__.rpartition("tests")[0]
    subprocess.run([sys.executable, "-X", "utf8", "-c", script], check=True, cwd=root)


@pytest.mark.parametrize(
    ("sentence", "meant"),
    [
        ("Его коллега Евгения Орлова работает в банке.", "Евгения Орлова"),
        ("Евгения Орлова работает в банке.", "Евгения Орлова"),
        ("Концерт дала певица Евгения Орлова.", "Евгения Орлова"),
        ("Жена Евгения Орлова работает в банке.", "Евгений Орлов"),
        ("Евгения Орлова назначили директором.", "Евгений Орлов"),
    ],
)
def test_a_woman_is_told_from_the_genitive_of_her_namesake(sentence, meant):
    assert SmallGraph(f"Евгений Орлов живёт в Твери. {sentence}").node("Евгения Орлова").name == meant
