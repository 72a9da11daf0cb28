import pytest

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.frames import FRAMES
from explorer.lang.ru.morphology import readings
from tests.extract.small_graph import SmallGraph


@pytest.mark.parametrize(
    ("text", "name", "type"),
    [
        ("Письмо передали Анне Петровне Лебедевой.", "Анна Петровна Лебедева", "person"),
        ("Мы говорили с Львом Толстым.", "Лев Толстой", "person"),
        ("Премию вручили Марии Вишневецкой.", "Мария Вишневецкая", "person"),
        ("Он писал о Джоне Бриндлвуде.", "Джон Бриндлвуд", "person"),
        ("Отчёт составил Смирнов О. И.", "О. И. Смирнов", "person"),
        ("Мы ждём Александра Иванова.", "Александр Иванов", "person"),
        ("Александра Иванова пришла первой.", "Александра Иванова", "person"),
        ("Полковник Орлов вышел в отставку.", "Орлов", "person"),
        ("Он служил в Федеральной налоговой службе.", "Федеральная налоговая служба", "organization"),
        ("Решение принято Московским городским судом.", "Московский городской суд", "organization"),
        ("Он преподаёт в Высшей школе экономики.", "Высшая школа экономики", "organization"),
        ("Дело слушали в Высшем арбитражном суде.", "Высший арбитражный суд", "organization"),
        ("Он учился в Высшем техническом училище.", "Высшее техническое училище", "organization"),
        ("Он работает в Лучшей страховой компании.", "Лучшая страховая компания", "organization"),
        ("Она пела в Большом театре.", "Большой театр", "organization"),
        ("Нужен диплом о высшем образовании. Без высшего образования не берут.", "высшее образование", "concept"),
        ("Премию дали Олегу Орлову-младшему.", "Олег Орлов-младший", "person"),
        ("Мы были у Анны Орловой-старшей.", "Анна Орлова-старшая", "person"),
        ("Письмо передали Ивану Орлову-Денисову.", "Иван Орлов-Денисов", "person"),
        ("Мы видели Анну-Марию Орлову.", "Анна-Мария Орлова", "person"),
        ("Об этом сообщили в МИДе.", "МИД", "organization"),
        ("Об этом сообщили в правительстве Индии.", "Правительство Индии", "organization"),
        ("Договор заключён с ООО «Северные ветры».", "ООО «Северные ветры»", "organization"),
        ("Она выросла в Нижнем Новгороде.", "Нижний Новгород", "location"),
        ("Она выросла в Ростове-на-Дону.", "Ростов-на-Дону", "location"),
        ("Завод построят в Тверской области.", "Тверская область", "location"),
        ("Они отдыхали на Канарских островах.", "Канарские острова", "location"),
        ("Закон принят в Российской Федерации.", "Россия", "location"),
        ("Сервис написан на C++ и собирается за минуту.", "C++", "product"),
        ("Мы настроили CI/CD за неделю.", "CI/CD", "concept"),
    ],
)
def test_a_name_is_shown_in_its_dictionary_form(text, name, type):
    assert SmallGraph(text).types.get(name) == type


def test_a_phrase_is_a_concept_when_it_recurs():
    graph = SmallGraph("Мы проверили паровые турбины. Без паровой турбины станция стоит. Рядом стоит угольный склад.")
    assert graph.types == {"паровая турбина": "concept"}


def test_a_genitive_stays_in_the_name_of_a_term():
    graph = SmallGraph("Начните с плана эвакуации. В плане эвакуации есть схема.")
    assert graph.node("плана эвакуации").name == "план эвакуации"


def test_a_defined_term_needs_no_repetition_and_outranks_a_passing_word():
    graph = SmallGraph("Дефлектор — это насадка. Трубу чистят. Труба длинная. Без трубы нельзя. О трубе потом. Труба!")
    salience = {use.name.name: use.name.salience for use in graph.uses}
    assert salience["дефлектор"] > 1 > salience["труба"]


def test_a_gloss_and_its_abbreviation_make_one_node():
    graph = SmallGraph(
        "# Анализ первопричин (RCA - Root Cause Analysis)\n\nМетод известен давно.",
        "После сбоя нужен RCA. Про root cause analysis написано много, но root cause analysis делают редко.",
    )
    assert {graph.node(text).name for text in ("RCA", "root cause analysis")} == {"анализ первопричин"}


def test_an_example_in_brackets_is_no_gloss():
    graph = SmallGraph("Откройте браузер (Firefox). Закройте браузер. Обновите браузер. Без браузера никак.")
    assert graph.node("Firefox").name == "Firefox"


def test_a_russian_abbreviation_joins_its_long_form():
    graph = SmallGraph("Нужна проектная документация (ПД). Без ПД строить нельзя.")
    assert graph.node("ПД").name == "проектная документация"


def test_tools_in_a_technical_text_are_not_companies_or_people():
    graph = SmallGraph("# Jenkins\n\nСборку запускает Jenkins. Чек-лист лежит в Confluence, а логи пишет Grafana.")
    assert set(graph.types.values()) == {"concept", "product"}
    assert {"Jenkins", "Confluence", "Grafana"} <= set(graph.types)


def test_capitalised_verbs_are_not_names():
    assert SmallGraph("Логируем ошибку. Деплоим вечером. Проверяем ответ.").types == {}


def test_a_gloss_of_one_word_does_not_name_the_whole_term():
    graph = SmallGraph("# Настройка VPN (VPN - Virtual Private Network)\n\nБез VPN сайт недоступен.")
    assert graph.node("Настройка VPN") is not graph.node("VPN")
    assert graph.node("VPN") is graph.node("Virtual Private Network")


def test_an_abbreviation_defined_in_two_languages_is_one_node():
    graph = SmallGraph(
        "Рентабельность инвестиций (ROI - Return on Investment) растёт.",
        "Мы считаем ROI (Return on Investment) каждый квартал.",
        "Нам важен ROI.",
    )
    assert {node.id for node in graph.nodes("ROI")} == {graph.node("Рентабельность инвестиций").id}


def test_a_well_known_tool_has_the_type_that_english_text_gives_it():
    assert SmallGraph("Тесты идут в Chrome и Firefox.").types == {"Chrome": "product", "Firefox": "product"}


def test_a_woman_named_after_her_post_is_not_a_man_in_the_genitive():
    graph = SmallGraph(
        "Директор Александр Руднев подписал договор. Бухгалтер Александра Руднева работает в ООО «Севлед»."
    )
    assert graph.node("Александра Руднева") is not graph.node("Александр Руднев")
    assert graph.facts == {("Александра Руднева", "works_at", "ООО «Севлед»")}


@pytest.mark.parametrize("words", ["Адвокат Александра Руднева молчит", "Бухгалтер Александра Руднева подписал акт"])
def test_a_man_may_have_a_lawyer_or_a_clerk(words):
    assert list(SmallGraph(f"Александр Руднев уехал. {words}.").types) == ["Александр Руднев"]


def test_a_firm_declines_without_its_legal_form():
    graph = SmallGraph("# Что известно о «Тарнвике»\n\nЗавод купило АО «Тарнвик».")
    assert graph.node("Тарнвике") is graph.node("АО «Тарнвик»")
    assert list(graph.types.values()) == ["organization"]


def test_a_heading_is_a_term_only_if_the_text_uses_it():
    graph = SmallGraph(
        "# План склада\n\n## Цены\n\nЦена выросла.\n\n## Данные\n\n## Паровая турбина\n\nПаровую турбину чинят."
    )
    assert list(graph.types) == ["паровая турбина"]


def test_a_pronoun_is_the_subject_of_a_second_clause_too():
    graph = SmallGraph(
        "Виктор Ланской родился в Архангельске. "
        "Он заработал первый капитал на перевозках, а в 2016 году основал Tarnwick Holdings."
    )
    assert ("Виктор Ланской", "founded", "Tarnwick Holdings") in graph.facts


def test_the_listed_words_are_lemmas_that_the_dictionary_can_give():
    people = {*v.LEADERS, *v.OFFICIALS, *v.ROLES, *v.KIN}
    things = v.ORGANIZATION_KINDS | v.INSTITUTIONS | v.PLACE_KINDS | v.PRODUCT_KINDS
    words = people | things | v.EMPTY_NOUNS | v.EMPTY_ADJECTIVES | set(FRAMES)
    assert {word for word in words if all(reading.lemma != word for reading in readings(word))} == set()
