"""Dates, sums of money and percentages as Russian writes them."""

from explorer.lang.quantities import DAY, YEAR, DateReader, Numbers, ShareReader, SumReader

_MONTHS = ("янв", "фев", "мар", "апр", "ма", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_UNITS = """один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать тринадцать четырнадцать
    пятнадцать шестнадцать семнадцать восемнадцать девятнадцать"""
_TENS = "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто"
_HUNDREDS = "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот"

_MONTH = (
    r"(?<![А-яё])(?P<month>(?i:(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяею]|(?:март|август)[аеу]?"
    r"|ма[йяею]|(?:янв|февр?|мар|апр|авг|сент?|окт|нояб?|дек)\.?))"
)
_YEAR = rf"{YEAR}(?:-(?:го|м|й))?(?i:\s*(?:год(?:ах|ы|ов|а|у|ом)?(?![а-яё])|гг?(?:\.|(?![а-яё]))))?"

find_dates = DateReader(
    {month: number for number, month in enumerate(_MONTHS, 1)},
    (
        rf"(?:[«\"“][\s_]*)?{DAY}(?:-го)?[\s_]*[»\"”]?[\s_]*{_MONTH}[\s_]*{_YEAR}",
        rf"{_MONTH}\s+{_YEAR}",
        rf"(?<![A-Za-zА-яё]){_YEAR}(?![A-Za-zА-яё]|-[А-Я])",
    ),
    day_first=True,
)


def _declined(stem: str, value: float) -> dict[str, float]:
    return {stem + ending: value for ending in ("", "а", "у", "и", "ов", "ами", "ах")}


NUMBERS = Numbers(
    r"\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)?",
    r"\s",
    {word: value for value, word in enumerate(_UNITS.split(), 1)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: 100 * value for value, word in enumerate(_HUNDREDS.split(), 1)}
    | {"одна": 1, "одну": 1, "две": 2, "полтора": 1.5, "полторы": 1.5, "полмиллиона": 5e5, "полмиллиарда": 5e8},
    {"тыс": 1e3, "млн": 1e6, "млрд": 1e9, "трлн": 1e12}
    | _declined("тысяч", 1e3)
    | _declined("миллион", 1e6)
    | _declined("миллиард", 1e9)
    | _declined("триллион", 1e12),
)

find_sums = SumReader(
    NUMBERS,
    {
        "BYN": r"белорусских рубл\w+",
        "RUB": r"(?:российских )?руб(?:л[а-я]+|\.)?|р\.",
        "USD": r"долл(?:ар[а-я]*|\.)?(?: США)?",
        "EUR": "евро",
        "GBP": r"фунт[а-я]* стерлингов",
        "CNY": "юан[а-я]+",
        "JPY": "[ий]ен[а-я]?",
        "CHF": r"швейцарских франк\w+",
        "UAH": r"грив[а-я]+|грн\.?",
        "KZT": "тенге",
    },
    between=r"\s?(?:\([А-яё ]+\)\s?)?",  # Papers repeat the figure in words.
)

find_shares = ShareReader(
    NUMBERS,
    (r"{number}\s?(?:\([А-яё ]+\)\s?)?(?:%|процент(?:ами|ов|ом|а|ы)?(?![а-яё]))", r"{number}-процентн[а-я]+"),
    {
        r"\bполовин[а-я]+(?= акций| дол| уставн)": 50,
        r"\bчетверть?ю?(?= акций| дол| уставн)": 25,
        r"\bстопроцентн\w+": 100,
    },
)
