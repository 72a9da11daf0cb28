"""Dates, sums of money and percentages as English writes them."""

from explorer.lang.quantities import DAY, YEAR, DateReader, Numbers, ShareReader, SumReader

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

_DAYS = {word: day for day, word in enumerate(_ORDINALS.split(), 1)}
_DAYS |= {f"twenty-{word}": 20 + day for word, day in _DAYS.items() if day < 10} | {"thirtieth": 30, "thirty-first": 31}
_INITIALS = "".join(sorted({word[0] for word in (*_MONTHS, *_DAYS)}))
_MONTH = (
    r"\b(?P<month>(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|May|MAY)(?![A-Za-z])\.?"
)
_DAY = rf"{DAY}(?i:\s?(?:st|nd|rd|th))?"
_OF_MONTH = rf"(?i:\s+day)?(?i:\s+of)?[\s-]+{_MONTH}[\s,-]+{YEAR}"

find_dates = DateReader(
    {month: number for number, month in enumerate(_MONTHS, 1)} | _DAYS,
    (
        rf"{_MONTH}\s*(?:the\s+)?{_DAY}\s*(?:,\s*|\s){YEAR}",
        rf"{_MONTH}\s*{_DAY},(?P<year>(?:19|20)\d\d)(?!\d)",
        _DAY + _OF_MONTH,
        rf"\b(?P<day>(?i:{'|'.join(_DAYS)})){_OF_MONTH}",
        rf"{_MONTH}[\s,_]+(?:of\s+)?{YEAR}",
        rf"(?<![A-Za-z]){YEAR}(?![A-Za-z])",
    ),
    rf"[{_INITIALS}{_INITIALS.upper()}](?<!\w.)(?=(?i:{'|'.join(word[1:] for word in (*_MONTHS, *_DAYS))}))",
)

NUMBERS = Numbers(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?",
    ",",
    {word: value for value, word in enumerate(_UNITS.split(), 1)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    {"hundred": 100, "thousand": 1e3, "k": 1e3, "crore": 1e7, "trillion": 1e12, "tn": 1e12}
    | dict.fromkeys(("million", "millions", "mln", "mn", "mm", "m"), 1e6)
    | dict.fromkeys(("billion", "billions", "bln", "bn", "b"), 1e9),
)

find_sums = SumReader(
    NUMBERS,
    {
        "CAD": "canadian dollars?",
        "AUD": "australian dollars?",
        "HKD": "hong kong dollars?",
        "SGD": "singapore dollars?",
        "USD": r"(?:(?:us|u\.s\.|united states) )?dollars?",
        "EUR": "euros?",
        "GBP": "pounds? sterling|british pounds?|pounds(?! of)",
        "RUB": "(?:russian )?ro?ubles?",
        "CNY": "(?:chinese )?yuan|renminbi",
        "JPY": "(?:japanese )?yen",
        "CHF": "swiss francs?",
        "INR": "indian rupees?",
    },
    between=r"[\s-]?",
)

find_shares = ShareReader(
    NUMBERS,
    (r"{number}[\s-]?(?:per[\s-]?cent|pct)\b",),
    {
        r"\b(?:wholly|fully)(?=[\s-]+own)": 100,
        r"\b(?:one[\s-])?half(?= of| the| stake| share| interest)": 50,
        r"\b(?:a |one[\s-])quarter(?= of| stake| share| interest)": 25,
        r"\bthree[\s-]quarters(?= of| stake| share| interest)": 75,
        r"\b(?:a |one[\s-])third(?= of| stake| interest)": 33.3,
        r"\btwo[\s-]thirds(?= of| stake| share| interest)": 66.7,
        r"\b(?:a |one[\s-])fifth(?= of| stake| interest)": 20,
    },
)
