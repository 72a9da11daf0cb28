"""Examples from the patterns in `sentences/`, which were written for this model.

A line is a pattern and, after `=>`, all the facts that it states: `P1 work O1 O2; O2 ?owns O1`. A `?` leaves that
pair unjudged, and every other pair is a negative. `[a|b]` is a choice and `<post>` one from a line `post = a|b`.
`{O1}` is a name: a Person, a Woman, an Organization, a Government body, a University, a Location, a Contract's role,
or X for a product or a term. `{O1+}` is a list of them. In Russian `{O1:g}` gives a case, `:q` quotation marks and `:f`
a legal form. `{Y}`, `{D}`, `{M}`, `{S}` and `{N}` are a year, a date, money, a share and a number.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON
from training.examples import Example, Thing, judged, triples

_TYPES = {"P": PERSON, "W": PERSON, "L": LOCATION, "X": CONCEPT} | dict.fromkeys("OGUC", ORGANIZATION)
_SLOT = re.compile(r"\{([A-Z])(\d?)(\+?)(?::(\w))?\}")
_JOINTS = {"en": (", ", " and "), "ru": (", ", " и "), "zh": ("、", "和")}
_FIGURES = {
    "en": {"D": "May 4, 2019|30 June 2021", "M": "$40 million|EUR 2.5 billion|$310,000", "S": "40%|51 percent|19.9%"},
    "ru": {"D": "4 мая 2019 года|30.06.2021", "M": "40 млн рублей|2,5 миллиарда долларов", "S": "40%|51 процент"},
    "zh": {"D": "2019年5月4日|6月30日", "M": "4000万元|2.5亿美元", "S": "40%|51%"},
}
_NAMES = {
    "en": {
        "C": "the Company|the Company|We|Seller|Buyer|the Distributor|Licensee|Supplier|the Corporation",
        "X": "Common Stock|Agreement|Consumer Health|Products|Annual Report|Form 10-K|Cloud Platform|Senior Notes"
        "|Industrial Solutions|Incentive Plan|Confidential Information|Zentrix|Blue Harbor|Novapen|Data Center",
    },
    "ru": {
        "C": "Поставщик|Заказчик|Подрядчик|Арендатор|Банк|Клиент",
        "L": "Казахстан|Омск|Кипр|Китай|Лондон|Петербург|Москва|Украина|Самара|Казань|Тверь|Новосибирск|Люксембург",
        "G": "Минфин|Центробанк|ЦБ|ФАС|Госдума|Росстат|Минтранс|Минэнерго|МВФ|ФНС|Роспотребнадзор|Минтруд|ЕЦБ",
        "U": "МГУ|МФТИ|МГИМО|Физтех|ВШЭ|НГУ|Гарвард",
    },
    "zh": {
        "C": "甲方|乙方|买方|卖方|承包人",
        "L": "北京|上海|深圳|杭州|德国|日本|成都|香港|美国|武汉",
        "U": "清华大学|复旦大学|浙江大学|武汉大学|南开大学|哈佛大学",
    },
}
_RU_GIVEN = "Иван Олег Борис Роман Виктор Михаил Денис Антон Артур Марк Герман Джон Томас Владимир Александр"
_RU_WOMEN = "Анна Елена Ирина Марина Татьяна Светлана"
_RU_SURNAMES = "Орлов Зимин Лапин Громов Беляев Ершов Котов Сомов Фомин Шилов Гусев Мамедов Миллер Браун Вебер Ткачук"
_RU_STEMS = "Север Урал Волго Тех Агро Сиб Юг Транс Нева Мос Энерго Гео Балт Дон Металло Пром"
_RU_TAILS = "банк пром газ нефть инвест телеком маш сталь энерго ресурс хим торг флот финанс"
_RU_LETTERS = "ВТК ОМК НЛК РЖК АФС ТМЗ МТК ФСК ОГК"
_ZH_SURNAMES, _ZH_GIVEN = "王李张刘陈杨赵黄周吴徐孙", "伟 芳 建国 志强 晓明 丽华 军 海涛 文斌 静 国平"
_CASES = "gdaip"
_ENDINGS = {"а": "ы е у ой е", "ь": "и и ь ью и", "й": "я ю й ем е"}


def written(file: str, names: Mapping[str, Sequence[str]], times: int, random: Random) -> Iterator[Example]:
    """Each pattern `times` over. `names` has real ones by their letter."""
    language = file.partition("-")[0]
    choices = dict(line.split(" = ") for line in _lines(language) if re.match(r"\w+ = ", line))
    for line in _lines(file):
        if line and not re.match(r"#|\w+ = ", line):
            pattern, _, facts = line.partition(" => ")
            for _ in range(times):
                text, things = _filled(_chosen(pattern, choices, random), language, names, random)
                yield _example(language, text, things, facts, group=pattern)


def _lines(file: str) -> list[str]:
    return (Path(__file__).parent / "sentences" / f"{file}.txt").read_text(encoding="utf-8").splitlines()


def _chosen(pattern: str, choices: Mapping[str, str], random: Random) -> str:
    pattern = re.sub(r"<(\w+)>", lambda name: random.choice(choices[name[1]].split("|")), pattern)
    pattern = re.sub(r"\[([^\[\]]*)\]", lambda listed: random.choice(listed[1].split("|")), pattern)
    return " ".join(pattern.split())


def _filled(
    pattern: str, language: str, names: Mapping[str, Sequence[str]], random: Random
) -> tuple[str, dict[str, list[Thing]]]:
    text, position = "", 0
    things: dict[str, list[Thing]] = defaultdict(list)
    for slot in _SLOT.finditer(pattern):
        text, position = text + pattern[position : slot.start()], slot.end()
        letter, number, is_list, form = slot.groups()
        if not number:
            figures = {"Y": str(random.randint(1975, 2024)), "N": str(random.randint(5, 60)), **_FIGURES[language]}
            text += random.choice(figures[letter].split("|"))
            continue
        if not form and len(earlier := things[letter + number]) == 1:
            name = text[slice(*earlier[0].spans[0])]
            earlier[0] = earlier[0]._replace(spans=(*earlier[0].spans, (len(text), len(text) + len(name))))
            text += name
            continue
        count = random.randint(1, 4) if is_list else 1
        for index in range(count):
            text += _JOINTS[language][index == count - 1] if index else ""
            before, name, after = _name(letter, form, language, names, random)
            if name == "We" and (text or pattern.startswith("'s", position)):
                name = "we"
            if name == "we" and pattern.startswith("'s", position):
                name, position = "our", position + 2
            start = len(text + before)
            things[letter + number].append(Thing(((start, start + len(name)),), _TYPES[letter], letter == "C"))
            text += before + name + after
    text += pattern[position:]
    return text[0].upper() + text[1:], things


def _name(
    letter: str, form: str | None, language: str, names: Mapping[str, Sequence[str]], random: Random
) -> tuple[str, str, str]:
    """With what stands before and after it."""

    def one_of(words: str) -> str:
        return random.choice(words.split())

    if letter in _NAMES[language]:
        name = random.choice(_NAMES[language][letter].split("|"))
        return "", _declined(name, form) if language == "ru" else name, ""
    if language == "zh" and letter == "P":
        return "", random.choice(_ZH_SURNAMES) + one_of(_ZH_GIVEN), ""
    if language != "ru":
        name = random.choice(names[letter])
        is_titled = language == "en" and letter == "P" and random.random() < 0.25
        return (one_of("Mr. Ms. Dr.") + " ", name.split()[-1], "") if is_titled else ("", name, "")
    if letter == "W":
        surname = one_of(_RU_SURNAMES.partition(" Миллер")[0]) + {None: "а", "a": "у"}.get(form, "ой")
        return "", f"{_declined(one_of(_RU_WOMEN), form)} {surname}", ""
    if letter == "P":
        form, surname = "g" if form == "a" else form, one_of(_RU_SURNAMES)
        surname = surname + "ым" if form == "i" and surname.endswith(("ов", "ев", "ин")) else _declined(surname, form)
        given = _declined(one_of(_RU_GIVEN), form)
        return "", random.choice([f"{given} {surname}"] * 4 + [surname, f"{surname} А.В."]), ""
    name, (opening, closing) = one_of(_RU_STEMS) + one_of(_RU_TAILS), random.choice(["«»", '""'])
    if form == "f" or random.random() < 0.1:
        return f"{one_of('ООО АО ПАО ЗАО ОАО')} {opening}", name, closing
    if (draw := random.random()) < 0.4:
        return "", random.choice(names["O"]) if draw < 0.28 else one_of(_RU_LETTERS), ""
    if form != "q" and name.endswith("банк"):
        opening = closing = ""
    return opening, _declined(name, form), closing


def _declined(word: str, form: str | None) -> str:
    if not form or form not in _CASES or word.isupper() or word.endswith("о"):
        return word
    if endings := _ENDINGS.get(word[-1]):
        return word[:-1] + endings.split()[_CASES.index(form)]
    return word + ("а", "у", "", "ом", "е")[_CASES.index(form)]


def _example(language: str, text: str, by_slot: Mapping[str, list[Thing]], facts: str, group: str) -> Example:
    things = [thing for listed in by_slot.values() for thing in listed]
    stated, unjudged = triples(facts, {slot: list(map(things.index, own)) for slot, own in by_slot.items()})
    return judged(f"written-{language}", language, text, things, stated, unjudged=unjudged, group=group)
