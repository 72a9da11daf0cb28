"""Russian requisites and mail. `identity_words.py` says what each pattern is for."""

import re

from explorer.lang.identity_words import IdentityWords, MailWords, either
from explorer.text import fold

_SOCIETY = r"обществ[а-я]{1,2}"
_JOINT_STOCK = rf"акционерн[а-я]{{2,3}}\s+{_SOCIETY}"
_UNITARY = r"унитарн\w+\s+предприяти\w+"
SPELT_OUT = {
    "ООО": rf"{_SOCIETY}\s+с\s+ограниченной\s+ответственностью",
    "ПАО": rf"публичн\w+\s+{_JOINT_STOCK}",
    "НАО": rf"непубличн\w+\s+{_JOINT_STOCK}",
    "ОАО": rf"открыт\w+\s+{_JOINT_STOCK}",
    "ЗАО": rf"закрыт\w+\s+{_JOINT_STOCK}",
    "АО": _JOINT_STOCK,
    "ТОО": r"товариществ\w+\s+с\s+ограниченной\s+ответственностью",
    "АНО": r"автономн\w+\s+некоммерческ\w+\s+организаци\w+",
    "НП": r"некоммерческ\w+\s+партн[её]рств\w+",
    "ФГУП": rf"федеральн\w+\s+государственн\w+\s+{_UNITARY}",
    "ГУП": rf"государственн\w+\s+{_UNITARY}",
    "МУП": rf"муниципальн\w+\s+{_UNITARY}",
}
"""Legal forms in any grammatical case, by their abbreviations."""

_CODES = {
    "ООО": "llc",
    "АО": "joint-stock",
    "ПАО": "joint-stock/public",
    "НАО": "joint-stock/private",
    "ОАО": "joint-stock/open",
    "ЗАО": "joint-stock/closed",
}
STREET_KIND = r"(?i:ул|улица|пр-к?т|просп|проспект|пер|переулок|наб|набережная|ш|шоссе|б-р|бульвар|пл|площадь|проезд)"
_NAME = r"(?:\d{1,2}(?:-[а-я]{1,2})? )?[А-ЯЁ][А-яЁё-]+(?: [А-ЯЁ][А-яЁё-]+)?"
_YEAR = r"\b(?:1[5-9]|20)\d\d"

IDENTITY = IdentityWords(
    labels={
        "inn": "ИНН|идентификационн[а-я]+ номер[а-я]* налогоплательщика",
        "ogrn": "ОГРН(?:ИП)?|основн[а-я]+ государственн[а-я]+ регистрационн[а-я]+ номер[а-я]*",
        "phone": r"тел|телефон[а-я]*|моб|мобильный|факс|т(?=\.|/ф)",
        "born": "(?:дата|год) рождения",
    },
    label_words="КПП|ОКПО|БИК|номер|код|организации|общества|эмитента|юридического|лица|факс|ф",
    phone_regions=("RU",),
    postal_address=rf"(?:\b(?i:г|гор|город)\b\.? ?(?P<town>{_NAME}),? )?\b(?:(?P<before>{STREET_KIND})\b\.? ?)?"
    rf"(?P<street>{_NAME})(?(before)| {STREET_KIND}\b\.?),? "
    r"(?:(?i:д|дом)\b\.? ?)?(?P<house>\d{1,3}[А-я]?(?:/\d+)?)\b",
    birth=rf"(?:\d\d?[. ]\w+[. ])?{_YEAR} ?(?:года рождения|г\. ?р\b|г\. рождения)"
    rf"|(?:\bродил(?:ся|ась)|\bрод\.|\b(?:дата|год) рождения)[^\n();]{{0,40}}?{_YEAR}\b",
    requisites=either(r"""
        [а-яё]{1,3} адрес\w* юридическ\w+ почтов\w+ фактическ\w+ мест[оа]\w* нахождения жительства именуем\w+ далее
        дальнейшем зарегистрирован\w* располож\w+ наход\w+ прожива\w+ имеет имеющ\w+ присвоен\w* котор\w+ лице
        генерального директора город улица корп корпус строение офис этаж помещение комната область район край почта
        электронн\w+ сч[её]т расч[её]тный паспорт серия номер реквизиты гражданин гражданка
    """),
    points_back="его|е[её]|она?",
    not_the_holder=r"(?:\d{20},? в|\bбанк(?: получателя| плательщика)? ?:|\b(?:зарегистрирован|выдан)\w*(?: в)?"
    r"|\b(?:бц|тц|бизнес-центр|комплекс)) ?[«\"]?",
    legal_forms={_CODES.get(short, short.lower()): f"{short}|{long}" for short, long in SPELT_OUT.items()},
    trades="СК|ТД|УК|ГК|НК|КБ|АКБ|НПО|НПП|НПФ|ПКФ|(?:страховая|управляющая) компания|торговый дом",
)

MAIL = MailWords(
    fields={"from": "от(?: кого)?", "to": "кому", "cc": "копия", "date": "дата|отправлено", "subject": "тема"},
    reply_prefix="отв|ответ|на",
    forward_prefix="пересл",
    original="исходное сообщение",
    forwarded="пересылаемое сообщение|пересланное сообщение|перенаправленное сообщение",
    wrote=r"пишет|(?:на)?писала?(?:\(а\))?",
    on_behalf="от имени",
    valediction="с уважением|с наилучшими пожеланиями|всего доброго|спасибо",
    disclaimer=r"(?:данное|это|настоящее) (?:электронное )?(?:сообщение|письмо)[^\n]{0,200}?конфиденциальн"
    r"|не являетесь (?:\w+ )?(?:адресатом|получателем)|получили (?:это|данное) \w+ по ошибке|уведомление о конфиденц"
    r"|отписаться от рассылки",
    shared_box="buh|zakaz|priemnaya|отдел|бухгалтерия|при[её]мная|канцелярия|служба|рассылка|поддержка",
    post=either("""
        директор президент председатель руководитель начальник заместитель менеджер бухгалтер юрист юрисконсульт инженер
        аналитик специалист эксперт консультант секретарь помощник экономист аудитор партн[её]р разработчик
    """),
    unit=r"\b(?:отдел|департамент|кафедр|факультет|управлени)",
    at_employer="в|компании",
)

_SUBJECT = re.compile(r"(\w+?)(?:ая|ий|ой) (?:обл|область|край)|республика (\w+)")
_COUNTRIES = {
    "россия": "russia", "беларусь": "belarus", "украина": "ukraine", "казахстан": "kazakhstan", "сша": "united states",
    "франция": "france", "германия": "germany", "польша": "poland", "канада": "canada", "италия": "italy",
    "испания": "spain", "великобритания": "united kingdom",
}  # fmt: skip


def short_form(written: str) -> str:
    return next((short for short, long in SPELT_OUT.items() if re.fullmatch(long, written, re.I)), written)


def region_path(name: str) -> str:
    """A province may lie in any country, so its path begins with a part that fits all."""
    subject = _SUBJECT.fullmatch(fold(name))
    return f"*/{subject[1] or subject[2]}" if subject else _COUNTRIES.get(fold(name), "")


def given_name_first(name: str) -> str:
    from explorer.lang.ru.people import in_order

    return in_order(name.replace(".", " ").split())
