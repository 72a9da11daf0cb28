"""Facts from table rows, read by their headers in Russian, English and Chinese."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, PRODUCT, WORK, Fact, Found, Span
from explorer.model.facts import Origin
from explorer.model.parsed import Block
from explorer.text import HAN, fold, trimmed


class _Column(NamedTuple):
    """What a header says of its cells. An `inward` fact runs from the cell to the row's subject."""

    headers: str
    type: str = ""
    relation: str = ""
    inward: bool = False
    subjects: tuple[str, ...] = ()


_THINGS = (ORGANIZATION, PRODUCT, WORK, CONCEPT)
_COMPANY = _Column(
    "company|companies|organi[sz]ation|employer|firm|entity|legal entity|компания|организация|работодатель"
    "|место работы|юрлицо|юридическое лицо|предприятие|公司|企业|单位|工作单位|雇主|机构",
    ORGANIZATION,
    "works_at",
    subjects=(PERSON,),
)
_EMPLOYEE = _Column(
    "employee|person|full name|staff|contact|contact person|фио|ф и о|сотрудник|работник|контактное лицо"
    "|姓名|员工|联系人",
    PERSON,
    "works_at",
    True,
    (ORGANIZATION,),
)
_ROLE = _Column("role|position|title|job title|должность|роль|职务|职位|角色")
_PLACE = _Column(
    "city|country|location|region|headquarters|hq|based in|registered in|jurisdiction|address|город|страна|регион"
    "|адрес|местоположение|юрисдикция|штаб квартира|место регистрации|城市|国家|地区|所在地|总部|地址|注册地",
    LOCATION,
    "located_in",
)
_OWNER = _Column(
    "(?:beneficial |ultimate |main |majority )?(?:owner|shareholder)|owned by|владелец|владельцы|собственник|акционер"
    "|бенефициар|股东|控股股东|所有者|所有人|实际控制人",
    "",
    "owns",
    True,
    (*_THINGS, LOCATION),
)
_LEADER = _Column(
    "ceo|chief executive(?: officer)?|(?:managing |general )?(?:director|manager)|head|president|chair(?:man|woman)?"
    "|(?:генеральный )?директор|гендиректор|руководитель|глава|председатель|президент|总经理|董事长|负责人|总裁"
    "|首席执行官|法定代表人",
    PERSON,
    "leads",
    True,
    _THINGS,
)
_FOUNDER = _Column("(?:co )?founder|founded by|основатель|учредитель|учредители|创始人|创办人", "", "founded", True)
_COLUMNS = (
    *(_COMPANY, _EMPLOYEE, _ROLE, _PLACE, _OWNER, _LEADER, _FOUNDER),
    _Column("parent company|part of|материнская компания|входит в|母公司|所属集团", ORGANIZATION, "part_of"),
    _Column("subsidiary|subsidiaries|дочерняя компания|дочерние компании|子公司", ORGANIZATION, "part_of", True),
    _Column("buyer|acquirer|acquired by|приобретатель|收购方", ORGANIZATION, "acquired", True, ("target",)),
    _Column("target|acquired company|объект сделки|被收购方", ORGANIZATION),
    _Column("supplier|vendor|поставщик|供应商", ORGANIZATION, "supplies", True, (ORGANIZATION,)),
    _Column("customer|client|buyer|заказчик|клиент|покупатель|客户", "", "supplies", False, (ORGANIZATION,)),
    _Column("investor|инвестор|投资方|投资人", "", "invested_in", True),
    _Column("partner|партнер|合作伙伴|合作方", "", "partner_of"),
    _Column("author|creator|developer|manufacturer|автор|разработчик|производитель|作者|开发者", "", "created", True),
    _Column("member of|membership|party|team|членство|партия|команда|团队", "", "member_of", subjects=(PERSON,)),
    _Column("birthplace|place of birth|born in|место рождения|出生地", LOCATION, "born_in"),
    _Column("citizenship|гражданство|国籍", LOCATION, "citizen_of"),
    _Column("residence|lives in|место жительства|居住地", LOCATION, "lives_in"),
    _Column("alma mater|вуз|毕业院校", ORGANIZATION, "studied_at"),
    _Column("spouse|супруга?|配偶", PERSON, "spouse_of"),
    _Column("uses|technology|technologies|stack|технологии|стек|使用技术", "", "uses"),
)
_HEADERS = [(re.compile(f"(?:{column.headers})(?:s| name|名称)?"), column) for column in _COLUMNS]
_LABEL = re.compile("name|title|product|project|asset|название|наименование|имя|продукт|проект|актив|名称|产品|项目")
_HEADER_NOISE = re.compile(r"(?:\([^()]*\)|[\W_])+")
_EMPTY = re.compile(
    "n/?a|none|no|yes|unknown|tb[dc]|various|vacant|not .*|нет|да|н/д|неизвест.*|не .*|无|未知|不详|待定|暂无|是|否"
)
_NAME = re.compile(rf"[«\"“]?[A-ZÀ-ÞА-ЯЁ{HAN}][^@:=!?。]{{1,79}}")
_LOWER_CASE = re.compile(r"\b[a-zа-яё]{3,}")
_LIST_PART = re.compile(r"[^;；、\n(（]+(?:[(（][^)）]*[)）])?")
_LEADING_ROLE = re.compile(_LEADER.headers)
_MEMBER_ROLE = re.compile("board member|non executive director|член совета директоров|董事|独立董事")


class Tables:
    origin: Origin = "rules"

    def __init__(self, blocks: Sequence[Block], text: str) -> None:
        self._blocks, self._text = blocks, text

    def find(self, earlier: Found) -> Found:
        if all(block.kind != "row" for block in self._blocks):
            return Found()
        return find_table_facts(self._blocks, self._text, earlier.spans)


def find_table_facts(blocks: Sequence[Block], text: str, spans: Sequence[Span]) -> Found:
    """Each row's facts, quoted by the whole row. Also spans for the cells that only a header types."""
    found = Found()
    known = sorted(span for span in spans if not span.tentative)
    columns: list[_Column | None] = []
    subject = 0
    for block in blocks:
        if block.kind == "header":
            headers = [_HEADER_NOISE.sub(" ", fold(text[start:end])).strip() for start, end in block.cells]
            columns = [next((column for rule, column in _HEADERS if rule.fullmatch(name)), None) for name in headers]
            subject = _subject_column(headers, columns)
        elif block.kind != "row":
            columns = []
        elif any(columns) and subject < len(block.cells):
            cells = [
                _names_in(text, cell, column, known, found) for cell, column in zip(block.cells, columns, strict=False)
            ]
            found.facts.extend(_row_facts(block, text, columns, cells, subject))
    return found


def _subject_column(headers: Sequence[str], columns: Sequence[_Column | None]) -> int:
    """The column that a row is about: the first that plainly names things, or else the first with a known header."""
    for number, (header, column) in enumerate(zip(headers, columns, strict=True)):
        plain = column in (_COMPANY, _EMPLOYEE) or (column and column.type and not column.relation)
        if plain or _LABEL.fullmatch(header):
            return number
    return next((number for number, column in enumerate(columns) if column), 0)


def _names_in(text: str, cell: tuple[int, int], column: _Column | None, known: list[Span], found: Found) -> list[Span]:
    if column is _ROLE or _EMPTY.fullmatch(fold(text[cell[0] : cell[1]].strip())):
        return []
    inside = known[bisect_left(known, (cell[0],)) : bisect_left(known, (cell[1],))]
    is_named = any(span.type in (PERSON, ORGANIZATION, LOCATION) for span in inside)
    if is_named or not column or not column.type:
        # A cell of prose is left to the sentence rules, which can tell a denial from a fact.
        rest = text[cell[0] : cell[1]]
        for span in inside[:20]:
            rest = rest.replace(text[span.start : span.end], " ")
        words = re.findall(rf"\b[a-zа-яё]{{2,}}\b|[{HAN}]", rest)
        return inside if len(inside) <= 20 and set(words) <= {"and", "и", "和", "及"} else []
    added = []
    for part in _LIST_PART.finditer(text, *cell):
        start, end = trimmed(text, part.start(), part.start() + len(re.split("[(（]", part.group())[0]))
        if _NAME.fullmatch(text, start, end) and len(_LOWER_CASE.findall(text, start, end)) < 2:
            added.append(Span(start, end, column.type, text[start:end]))
    found.spans.extend(added)
    return added


def _row_facts(
    row: Block, text: str, columns: Sequence[_Column | None], cells: Sequence[list[Span]], subject: int
) -> Iterator[Fact]:
    roles = (text[slice(*cell)] for cell, column in zip(row.cells, columns, strict=False) if column is _ROLE)
    role = _HEADER_NOISE.sub(" ", fold(next(roles, ""))).strip()
    own = columns[subject]
    for about in cells[subject][:1]:
        kind = own.type if own and own.type else about.type
        for number, (column, names) in enumerate(zip(columns, cells, strict=False)):
            if number == subject or not column or not column.relation:
                continue
            relation = column.relation
            if column.subjects == ("target",):
                # A buyer acquires a target, but buys from a supplier.
                if own and own.relation == "supplies":
                    yield from (Fact(about, "supplies", name, row.start, row.end) for name in names)
                if not own or own.relation:
                    continue
            elif column.subjects and kind not in column.subjects:
                continue
            if column is _PLACE and kind == PERSON:
                relation = "lives_in"
            elif relation == "works_at":
                relation = _relation_of_role(role)
            for name in names:
                if name.name != about.name:
                    source, target = (name, about) if column.inward else (about, name)
                    yield Fact(source, relation, target, row.start, row.end)


def _relation_of_role(role: str) -> str:
    rules = ((_LEADING_ROLE, "leads"), (_MEMBER_ROLE, "member_of"))
    for rule, relation in rules:
        if rule.fullmatch(role) and role not in ("manager", "managers"):
            return relation
    named = next((column for rule, column in _HEADERS if rule.fullmatch(role)), None)
    return named.relation if named and named in (_OWNER, _FOUNDER) else "works_at"
