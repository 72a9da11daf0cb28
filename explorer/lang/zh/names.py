"""Names and terms among a sentence's words."""

import re
from collections.abc import Iterator, Sequence

from explorer.lang.en.kinds import type_by_spelling
from explorer.lang.found import CONCEPT, EVENT, LOCATION, ORGANIZATION, PERSON, WORK, Span
from explorer.lang.word_lists import listed
from explorer.lang.zh import vocabulary as v
from explorer.lang.zh.segmenter import FOREIGN_NAME, LATIN, NATIVE_NAME, Word, dictionary, words_of
from explorer.text import HAN

_TITLE = re.compile(r"(?<=《)[^《》]{1,40}(?=》)")
_DOTS = frozenset("·•・‧")
_NUMERAL = re.compile("[一二三四五六七八九十]{1,3}世")
_ORDINAL = re.compile("第[一二三四五六七八九十]{1,2}")
_DEFINED = re.compile(
    rf"(?:所谓)?((?:(?![这那它他她其的也就不都])[{HAN}]){{2,8}})(?:是指|指的是|是一种|[（(][A-Z]{{2,}}[）)]是)"
)
_NOUNS = frozenset(("n", "vn", "nz", "l"))
_INSIDE = frozenset(("n", "vn", "nz", "ns", "nt", "nr", "nrt", "nrfg", "j", "b", "l", "ng", "s", "an"))
_NAMES = frozenset((NATIVE_NAME, FOREIGN_NAME, LATIN))
_BOUNDS = frozenset(("p", "c", "u", "uj", "ul", "r", "d", "x", "q", "t", "f", "y"))
_ROLES_OF_FIRMS = listed("子公司 母公司 总公司 上市公司 跨国公司 该公司 本公司")
_LEAD_INS = listed("""家 个 间 位 名 次 收购 并购 出售 起诉 投资 控股 控制 持有 创办 成立 设立 注册 供应商 客户 旗下
    合作 离开 加入 入股 任 担任 出任 卸任 拥有 年 月 日 系 据 经 同 跟 称 属 甲方 乙方 丙方 买方 卖方 目前 之前 之后
    去年 今年 当时 当地""")
"""Words that often stand just before a name and are no part of it."""

_ANY_COUNTRY = listed("公司 政府 资本 科技 组织 工厂 中心 证券 保险 基金 酒店 学校 部 区 海 山 线")
"""After a bare place these mean any such thing there: 美国公司 is an American company."""

_MOST_WORDS = 7
_EVERYDAY = -12.5
"""The logarithm of a frequency. A "name" that begins with a word this common is a compound, as 黄金周 is."""


def spans_in(text: str) -> list[Span]:
    """Spans that may overlap, the most trusted first."""
    words = words_of(text)
    kinds = [_kind(words, index) for index in range(len(words))]
    found = [Span(*title.span(), WORK, title.group()) for title in _TITLE.finditer(text)]
    found += sorted(_compounds(text, words, kinds), key=lambda span: (span.start, -span.end))
    found += _dotted(text, words, kinds)
    found += (Span(word.start, word.end, kind, word.text) for word, kind in zip(words, kinds, strict=True) if kind)
    return [*map(_without_unit, found), *_terms(text, words, kinds)]


def _without_unit(span: Span) -> Span:
    """宁波市 and 宁波 are one place."""
    is_seat = span.type == LOCATION and len(span.name) > 2 and span.name[-1] in "省市"
    return span._replace(name=span.name[:-1]) if is_seat else span


def _kind(words: Sequence[Word], index: int) -> str:
    """What the word names by itself, if anything. The dictionary calls many common words names, so it is checked."""
    text, tag = words[index].text, words[index].tag
    if len(text) < 2 or text in v.GENERIC or text in v.TITLES or text in v.ENDINGS:
        return ""
    if tag == LATIN:
        return type_by_spelling(text)
    if text in v.PLACES:
        return LOCATION
    if text in v.ORGANIZATIONS:
        return ORGANIZATION
    if tag not in ("ns", "nt", "nz", "nr", "nrt", "nrfg", NATIVE_NAME, FOREIGN_NAME):
        return ""
    known = dictionary()
    before = words[index - 1].text if index else ""
    after = words[index + 1].text if index + 1 < len(words) else ""
    ending = _ending(text)
    if tag == "nt":
        return v.ENDINGS.get(ending, ORGANIZATION) if len(text) > 2 else ""
    if tag == "nz" and len(text) > 3 and len(ending) > 1:
        return v.ENDINGS[ending]
    is_personal = before in v.TITLES or after in v.TITLES or after in v.PERSON_VERBS
    is_personal = is_personal or (not index and after == "于" and len(words) > 2 and words[2].tag == "m")
    is_personal = is_personal or (before in ("是", "为") and index > 1 and words[index - 2].text in v.TITLES)
    is_foreign = v.FOREIGN.issuperset(text)
    if tag == "ns":
        if text.endswith(("人", "语", "式", "化", "部")):
            return ""
        is_seat = any(text + unit in known for unit in "市省县") or text[-1] in "州县"
        return LOCATION if len(text) > 2 or is_seat or is_foreign or before in v.PLACE_CUES else ""
    if before in v.PLACE_CUES or (text + "市" in known and not is_personal):
        return LOCATION
    if tag == FOREIGN_NAME or (is_foreign and tag != NATIVE_NAME):
        if not is_personal and (before in ("在", "于") or text.endswith(("堡", "尼亚", "利亚", "斯坦", "斯克"))):
            return LOCATION
        return PERSON if is_personal or (tag != "nz" and (len(text) > 2 or tag == "nrt")) else ""
    if tag == "nz" or (text[0] not in v.SURNAMES and text[:2] not in v.DOUBLE_SURNAMES):
        return PERSON if tag != "nz" and len(text) > 2 and is_personal else ""
    if len(text) == 2:
        return (
            PERSON
            if text[0] in v.SURE_SURNAMES or (is_personal and (tag == NATIVE_NAME or before not in v.TITLES))
            else ""
        )
    if text[:2] in v.DOUBLE_SURNAMES:
        return PERSON
    opening = known.entry(text[:2])
    if opening and opening[0] > _EVERYDAY and text[0] not in v.SURE_SURNAMES and not is_personal:
        return ""
    return PERSON if len(text) == 3 else ""


def _ending(text: str) -> str:
    return next((text[-length:] for length in (6, 4, 3, 2, 1) if text[-length:] in v.ENDINGS), "")


def _compounds(text: str, words: Sequence[Word], kinds: Sequence[str]) -> Iterator[Span]:
    """Names that end in a word for their kind, such as 有限公司 or 县."""
    for last, word in enumerate(words):
        ending = _ending(word.text) if last else ""
        kind = v.ENDINGS.get(ending)
        if not kind or (len(ending) == 1 and len(word.text) > 1 and not _is_unit(word, kind)):
            continue
        if word.text in _ROLES_OF_FIRMS or (ending == "公司" and words[last - 1].text + ending in _ROLES_OF_FIRMS):
            continue
        if kinds[last] == LOCATION and kinds[last - 1] == LOCATION:
            continue
        is_legal = ending in v.LEGAL_FORMS
        first = _legal_start(words, last) if is_legal else _start(words, kinds, last, kind, len(ending) == 1)
        if first < last and word.end - words[first].start > 2:
            # The dictionary may have joined a preposition to the first character of a coined name.
            may_be_joined = first > 0 or words[first].tag in ("nr", NATIVE_NAME)
            start = words[first].start + (may_be_joined and words[first].text[0] in "向与在从对由被给把")
            start += first > 0 and words[first].tag == NATIVE_NAME and words[first].text[0] == "任"
            yield Span(start, word.end, kind, text[start : word.end])


def _is_unit(word: Word, kind: str) -> bool:
    """Whether a longer word is a kind of body, as 管理局 is and 全部 is not."""
    return kind == ORGANIZATION and len(word.text) > 2 and word.tag in ("n", "nt") and word.text[-1] in "局部厅署厂队党"


def _is_fragment(word: Word) -> bool:
    """A lone character that the dictionary could not place, as the parts of a coined name are."""
    return len(word.text) == 1 and word.text not in v.NEVER_IN_NAMES and word.tag not in ("x", "m", "r", "u", "p", "c")


def _legal_start(words: Sequence[Word], last: int) -> int:
    first = last
    while first > max(0, last - _MOST_WORDS - 3):
        word = words[first - 1]
        if word.text in "）)" and first > 3 and words[first - 3].text in "（(":
            first -= 3
            continue
        is_early = word.tag == "v" and (
            words[last].start - word.end < 2 or (len(word.text) == 1 and word.text not in v.NEVER_IN_NAMES)
        )
        is_inside = word.tag in _INSIDE or word.tag in _NAMES or word.tag in ("a", "z", "i") or _is_fragment(word)
        is_trade = first == last and word.text in ("投资", "控股") and words[last].text != "公司"
        if word.text in v.TITLES or (word.text in _LEAD_INS and not is_trade) or word.text.endswith("公司"):
            break
        if not (is_inside or is_early):
            return _with_places(words, first - 1) if _is_trade_name(words, first - 1, last) else first
        first -= 1
        if (
            word.tag == "ns"
            and len(word.text) > 1
            and last - first > 2
            and not (first and words[first - 1].tag == "ns")
        ):
            break
    return first


def _is_trade_name(words: Sequence[Word], index: int, last: int) -> bool:
    """A company is never named by its line of business alone, so any word may be the 北方 of 北方贸易有限公司."""
    word, rest = words[index], words[index + 1 : last]
    if word.text in v.COMPASS_NAMES:
        return True
    if len(word.text) < 2 or not all(other.tag in ("n", "vn", "v", "b", "j") and len(other.text) > 1 for other in rest):
        return False
    if word.text in v.TRADE_NAMES or _ORDINAL.fullmatch(word.text):
        return True
    if len(rest) > 1 or len(word.text) > 2 or word.text[-1] in "家个间些":
        return False
    has_no_subject = not index or words[index - 1].tag in ("p", "c", "x", "ul", "uj", "ns")
    has_no_subject = has_no_subject or words[index - 1].text in _LEAD_INS or words[index - 1].text[-1] == "给"
    return word.tag in ("f", "s", "t", "m") or (word.tag in ("v", "d", "ad") and has_no_subject)


def _with_places(words: Sequence[Word], first: int) -> int:
    while first and words[first - 1].tag == "ns" and len(words[first - 1].text) > 1:
        first -= 1
    return first


def _start(words: Sequence[Word], kinds: Sequence[str], last: int, kind: str, is_short: bool) -> int:
    """The leftmost proper name or coined word among the nouns that lead up to the ending."""
    first = last
    reach = 2 if kind == LOCATION and is_short else 3 if kind != ORGANIZATION or is_short else _MOST_WORDS
    for index in range(last - 1, max(-1, last - 1 - reach), -1):
        word = words[index]
        is_fragment = _is_fragment(word) and (word.text not in v.ENDINGS or (kind == ORGANIZATION and not is_short))
        if word.text in v.TITLES or word.text in _LEAD_INS or _ending(word.text) in ("公司", "集团", "大学", "银行"):
            break
        is_compass = word.text in v.COMPASS_NAMES and kind == ORGANIZATION and not is_short
        is_proper = word.tag in ("nz", "nr", "nrt", "ns") and word.text not in v.GENERIC
        if is_compass and first == last and (index < last - 1 or words[last].text not in _ANY_COUNTRY):
            first = index
        elif kinds[index] or word.tag in _NAMES or is_proper:
            if kind == LOCATION and first < last and word.text[-1] in "省市县区国":
                break
            is_generic = kinds[index] == LOCATION and index == last - 1 and words[last].text in _ANY_COUNTRY
            first = last if is_generic else index
            if kind == EVENT or (kind == LOCATION and is_short) or kinds[index] == PERSON:
                break
        elif word.text in ("国立", "国家", "国际") and not is_short and last - index > (first == last):
            first = index
        elif is_fragment and index and _is_fragment(words[index - 1]) and words[index - 1].text not in _LEAD_INS:
            first = index - 1
        elif (
            (first < last and first != index)
            or not (word.tag in _INSIDE or is_fragment or word.text.startswith("第"))
            or word.tag in _BOUNDS
        ):
            break
    return first


def _dotted(text: str, words: Sequence[Word], kinds: Sequence[str]) -> Iterator[Span]:
    """Foreign names in parts, and monarchs with their numbers."""
    reached = 0
    for index, word in enumerate(words):
        if _NUMERAL.fullmatch(word.text) and index and v.FOREIGN.issuperset(words[index - 1].text):
            yield Span(words[index - 1].start, word.end, PERSON, words[index - 1].text + word.text)
        if word.text not in _DOTS or word.start < reached or not 0 < index < len(words) - 1:
            continue
        first, last = index - 1, index + 1
        while (
            first and index - first < 4 and v.FOREIGN.issuperset(words[first - 1].text) and kinds[first - 1] != LOCATION
        ):
            first -= 1
        while (
            last + 1 < len(words)
            and last - index < 8
            and (words[last].text in _DOTS or (v.FOREIGN | _DOTS).issuperset(words[last + 1].text))
        ):
            last += 1
        name = text[words[first].start : words[last].end]
        if 2 * sum(char in v.FOREIGN for char in name) >= len(name) and name[-1] not in _DOTS:
            reached = words[last].end
            yield Span(words[first].start, reached, PERSON, name)


def _terms(text: str, words: Sequence[Word], kinds: Sequence[str]) -> Iterator[Span]:
    """Compounds of nouns, which count if they recur, and terms that the sentence defines."""
    if defined := _DEFINED.match(text):
        yield Span(*defined.span(1), CONCEPT, defined[1])
    tags = "".join(
        "n" if not kind and word.tag in _NOUNS and word.text not in v.VAGUE_NOUNS and word.text not in v.TITLES else "."
        for word, kind in zip(words, kinds, strict=True)
    )
    for run in re.finditer("n+", tags):
        first = max(run.start(), run.end() - 3)
        if first and words[first].tag == "vn" and kinds[first - 1] and first < run.end() - 1:
            first += 1  # After a name it is a verb.
        start, end = words[first].start, words[run.end() - 1].end
        if end - start >= 4:
            yield Span(start, end, CONCEPT, text[start:end], tentative=True)
