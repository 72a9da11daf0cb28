"""A spreadsheet's numbers as its format means them: with their signs and units, as dates, or not shown at all.

A number is given in full and without separators of thousands, which follow the reader's country and not the file.
"""

import datetime
import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"?|[\\!_*].|\[[^\]]*\]|general|e[+-]0+|am/pm|a/p|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_LAST_DAY = 2_900_000
# These mean another date in each East Asian or Thai edition, so files do not spell them out.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_ACCOUNTING_WITH_CENTS = 44


class _Section(NamedTuple):
    """`tokens` are from the first digit's place to the last. `before` and `after` are the text around them."""

    before: str
    tokens: tuple[str, ...]
    after: str
    scale: Decimal
    condition: tuple[str, float] | None
    is_date: bool
    is_duration: bool


def built_in_format(number: int) -> str:
    """Excel spells out its currency formats. A library leaves one out only if it was given the one with dollars."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS  # It is slow to import, and Markdown's tables lead here too.

    if number == _ACCOUNTING_WITH_CENTS:  # openpyxl's has lost its semicolons.
        return str(BUILTIN_FORMATS[42]).replace("0", "0.00")
    return "yyyy-mm-dd" if number in _LOCAL_DATES else BUILTIN_FORMATS.get(number, "General")


def hides(number_format: str, value: object) -> bool:
    """Whether the format has nothing to show this value by, as `;;;` has not."""
    sections = _sections(number_format)
    if isinstance(value, str):
        return len(sections) > 3 and not any(sections[3][:3])
    return isinstance(value, float) and value != 0 and len(sections) > 1 and not any(_chosen(sections, value)[:3])


def shown_number(value: float, number_format: str = "General", since_1904: bool = False) -> str:
    if number_format == "General":
        return in_full(value)
    section = _chosen(_sections(number_format), value)
    if section.is_date:
        if not 0 <= value < _LAST_DAY:
            return in_full(value)
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

        return shown_time(from_excel(value, MAC_EPOCH if since_1904 else WINDOWS_EPOCH, section.is_duration))
    if not section.tokens:
        is_word = ";" in number_format and any(map(str.isalnum, section.before))
        return section.before if is_word else in_full(value)
    if value == 0 and set(section.tokens) == {"?"}:  # An accountant's dash.
        return "0"
    number = _filled(float(Decimal(repr(abs(value))) * section.scale), section.tokens)
    needs_minus = value < 0 and (
        section is _sections(number_format)[0] or not set(section.before + section.after) & set("(-−▼")
    )
    return f"{'-' if needs_minus else ''}{section.before}{number}{section.after}".strip()


def in_full(value: float, decimals: int = 0) -> str:
    """With all the digits that a spreadsheet keeps, and at least this many after the point."""
    text = str(int(value)) if value % 1 == 0 and abs(value) < 1e21 else f"{value:.15g}"
    if not decimals or "e" in text:
        return text
    whole, _, fraction = text.partition(".")
    return f"{whole}.{fraction.ljust(decimals, '0')}"


def shown_time(value: object) -> str:
    """Dates as YYYY-MM-DD."""
    match value:
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case datetime.time():
            return value.isoformat("seconds")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _chosen(sections: tuple[_Section, ...], value: float) -> _Section:
    if sections[0].condition:
        met = (
            one for one in sections[:3] if not one.condition or _COMPARISONS[one.condition[0]](value, one.condition[1])
        )
        return next(met, sections[-1])
    index = 1 if value < 0 else 2 if value == 0 else 0
    return sections[index] if index < len(sections) and sections[index].tokens != ("@",) else sections[0]


def _filled(value: float, tokens: tuple[str, ...]) -> str:
    if "/" in tokens or any(token[0] in "eE" and len(token) > 2 for token in tokens):
        return in_full(value)
    point = tokens.index(".") if "." in tokens else len(tokens)
    if all(token in (*_DIGITS, ",", ".") or _literal(token).isspace() for token in tokens):
        whole, dot, fraction = in_full(value, tokens[point:].count("0")).partition(".")
        return whole.zfill(tokens[:point].count("0")) + dot + fraction
    if (
        not any(token in _DIGITS for token in tokens)
        or point < len(tokens)
        or any(_literal(t).isalpha() for t in tokens)
    ):
        return in_full(value)
    # Text between the digits, as in a telephone number.
    digits, pieces = list(str(round(value)).zfill(tokens.count("0"))), []
    for token in reversed(tokens):
        pieces.append((digits.pop() if digits else "") if token in _DIGITS else _literal(token))
    return "".join([*digits, *reversed(pieces)])


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return tuple(map(_section, groups))


def _section(tokens: list[str]) -> _Section:
    lowered = [token.lower() for token in tokens]
    is_duration = any(re.fullmatch(r"\[(?:h+|m+|s+)\]", token) for token in lowered)
    places = [index for index, token in enumerate(lowered) if re.fullmatch(r"[0#?@]|general|e[+-]0+", token)]
    is_date = is_duration or bool({"y", "d", "h", "m", "s"} & set(lowered) and set(lowered).isdisjoint("#?"))
    first, stop = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    if is_date and "0" in tokens and not {"s", "y", "d"} & set(lowered):  # A unit that was typed bare, as in 0.0 m.
        is_date = is_duration
    while "/" in tokens[first : stop + 1] and "".join(tokens[stop : stop + 1]) in tuple("/123456789"):
        stop += 1
    first -= 1 if places and tokens[first - 1 : first] == ["."] else 0
    thousands = len(tokens[stop:]) - len("".join("," if token == "," else "x" for token in tokens[stop:]).lstrip(","))
    condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    return _Section(
        "".join(map(_literal, tokens[:first])).lstrip(),
        tuple(tokens[first:stop]) or (("date",) if is_date else ()),
        "".join(map(_literal, tokens[stop + thousands :])).rstrip(),
        Decimal(100) ** tokens.count("%") / 1000**thousands,
        (condition[1], float(condition[2])) if condition else None,
        is_date,
        is_duration,
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):
        currency = token[2:-1].partition("-")[0]
        return f"{currency} " if currency.isalpha() else currency
    if len(token) > 1:
        return {'"': token.strip('"'), "\\": token[1], "!": token[1]}.get(token[0], "")
    return token
