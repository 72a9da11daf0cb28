"""Dates, sums of money and percentages as Chinese writes them."""

from explorer.lang.quantities import DateReader, Numbers, ShareReader, SumReader

_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0, "○": 0}
_COUNTS = {
    tens + unit: 10 * count + _DIGITS.get(unit, 0)
    for count, tens in enumerate(("十", "二十", "三十"), 1)
    for unit in ("", *"一二三四五六七八九")
}
_COUNT = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_YEAR = r"(?<!\d)(?P<year>(?:1[5-9]|20)\d\d|[一二][〇零○一二三四五六七八九]{3})"

find_dates = DateReader(
    _DIGITS | _COUNTS,
    (
        rf"{_YEAR}\s?年\s?(?P<month>{_COUNT})\s?月份?(?:\s?(?P<day>{_COUNT})\s?[日号號])?",
        rf"{_YEAR}\s?年(?!代)",
        rf"{_YEAR}(?=\s?[至到—–~～-]\s?\d{{4}}\s?年)",
    ),
    "[一二]",
    year=r"[12一二][\d〇零○一二三四五六七八九]{3}",
)

NUMBERS = Numbers(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?",
    ",",
    _DIGITS | {digit: value for value, digit in enumerate("壹贰叁肆伍陆柒捌玖", 1)} | {"两": 2, "十": 10},
    {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1e3, "仟": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8},
)

find_sums = SumReader(
    NUMBERS,
    {
        "USD": "美元|美金",
        "EUR": "[欧歐]元",
        "GBP": "英[镑鎊]",
        "HKD": "元?港[币幣]|港元",
        "TWD": "元?新台[币幣]",
        "JPY": "日[元圆圓]",
        "RUB": "[卢盧]布",
        "AUD": "澳元",
        "CAD": "加元",
        "CNY": "元?人民[币幣]|元",
    },
)

find_shares = ShareReader(NUMBERS, ("百分之{number}",), {"全[资資]": 100, "一半(?=的?股)": 50})
