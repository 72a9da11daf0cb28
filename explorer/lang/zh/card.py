"""How Chinese papers present themselves, and name their parties."""

import re

from explorer.lang.card_rules import AGREEMENTS, DATE, ISSUED, ISSUER, CardRules, KindRule, Side, Tie
from explorer.lang.found import ORGANIZATION, PERSON
from explorer.lang.zh.quantities import find_dates
from explorer.text import HAN

_COVER, _OPENING = 1_000, 4_000
_AGREEMENT = "合同|协议|協議|合约"
_BINDS = "[甲乙双雙]方|以下简称|本合同|本协议"
_ROLE = (
    "[甲乙丙丁]方|[买卖供需]方|(?:出租|承租|出借|借款|贷款|委托|受托|转让|受让|发包|承包|许可|被许可|采购|供货)[人方]"
    "|供应商|用人单位|劳动者|原告|被告|被?上诉人|被?申请人"
)
_FIRM = (
    rf"[{HAN}A-Za-z]{{2,20}}?(?:[（(][{HAN}]{{2,6}}[）)][{HAN}]{{0,16}}?)?(?:有限公司|有限责任公司|公司"
    r"|银行|大学|研究院|事务所|中心|局|厂)"
)
_NAME = rf"(?:(?P<firm>{_FIRM}(?:股份有限公司|有限公司)?)|(?P<person>[{HAN}]{{2,4}})(?![{HAN}]))"
_ALSO = rf"(?:[（(](?P<also>[{HAN}、]{{1,12}})[）)])?"
_LABELLED = re.compile(
    rf"(?:^|(?<=[\s。；，|]))(?P<role>{_ROLE}){_ALSO}(?:\s*[：:|]\s*|(?<=[原被]告)){_NAME}", re.MULTILINE
)
_CALLED = re.compile(
    rf"(?:^|(?<=[\s。；，与和由]))(?:本{_AGREEMENT}由)?(?![本与和由])(?P<firm>{_FIRM})\s*[（(](?:以下)?(?:简称"
    rf"|称)为?[：:]?[“\"「]?(?P<role>[{HAN}]{{2,8}})",
    re.MULTILINE,
)
_FIRST_FIRM = re.compile(rf"(?:^|(?<=[\s：:]))(?P<firm>{_FIRM}(?:股份有限公司|有限公司)?)", re.MULTILINE)


def _side(found: re.Match[str], role: str, *roles: str) -> Side:
    group = "firm" if found["firm"] else "person"
    name, type = found[group], ORGANIZATION if found["firm"] else PERSON
    return Side(*found.span(group), type, name, role, found.end(), spellings=(re.escape(name),), roles=roles)


def _find_sides(text: str, kind: str) -> list[Side]:
    if kind in ISSUED:
        found = _FIRST_FIRM.search(text, 0, _COVER)
        return [_side(found, ISSUER, "本公司", "本集团", "(?<![^。，；\\s])公司")] if found else []
    sides: dict[str, Side] = {}
    if kind in (*AGREEMENTS, "ruling", "invoice"):
        for found in _LABELLED.finditer(text, 0, _OPENING):
            also = [role for role in re.findall(_ROLE, found["also"] or "") if kind != "ruling"]
            # 甲方 says less than the 供方 beside it.
            role = also[0] if also and re.fullmatch("[甲乙丙丁]方", found["role"]) else found["role"]
            sides.setdefault(found["role"], _side(found, role, found["role"], *also))
        for found in () if sides else _CALLED.finditer(text, 0, _COVER):
            side = _side(found, found["role"], found["role"])
            sides.setdefault(found["role"], side._replace(reach=max(side.reach, text.find("。", found.end(), _COVER))))
    return list(sides.values())


CARD = CardRules(
    kinds=(
        KindRule("amendment", f"(?:补充|变更)(?:{_AGREEMENT})", _BINDS),
        KindRule("annex", f"^附件.*(?:{_AGREEMENT})|(?:{_AGREEMENT}).{{0,3}}附件"),
        KindRule("contract", f"(?:{_AGREEMENT})书?$", _BINDS),
        KindRule("invoice", "发票$", "金额|合计"),
        KindRule("ruling", "(?:判决|裁定|调解)书$", "法院"),
        KindRule("minutes", "会议(?:纪要|记录)$|决议$", "会议|出席"),
        KindRule("report", "(?:年度|季度|审计|财务)报告(?:摘要|全文)?$", "公司"),
        KindRule("notice", "(?:公告|通知)$", "公司|特此"),
        KindRule("extract", "信用信息公示报告$|^营业执照$", "统一社会信用代码"),
        KindRule("charter", "章程$", "公司"),
        KindRule("law", "(?:法|法典|条例|规定|办法|解释|细则)$", "第一条"),
    ),
    untitled_kinds=(("contract", r"甲方[^\0]{0,400}乙方"), ("letter", r"(?m)^尊敬的.{1,20}[：:]")),
    not_title=r"[^\w《]+",
    title_end=r"\s*(?:合同|协议)?编号",
    number=r"(?:合同|协议|公告)编号|案号|(?m:^)(?=[（(]\d{4}[）)]\w+号)",
    number_sign="编号",
    find_dates=find_dates,
    preamble_dates=(rf"于\s*{DATE}[^。]{{0,30}}?(?:签订|签署|订立)",),
    labelled_dates=(
        rf"(?:(?:签订|签署|签约|发布|报告|会议)(?:日期|时间)|(?m:^)(?:日期|时间))\s*[：:|]\s*{DATE}",
        rf"(?m)^[（(]?{DATE}[^。\n]{{0,60}}(?:通过|公布|修正|修订)",
    ),
    signatures="以下无正文|签署页|[（(]盖章[）)]",
    cover_dates=(),
    before_dateline="",
    cites=f"于[^。，]{{0,20}}签[订署]的.{{0,30}}?(?:{_AGREEMENT})|原(?:{_AGREEMENT})|《[^《》]*(?:{_AGREEMENT})》",
    find_sides=_find_sides,
    ties=(
        Tie("供方|供应商|供货[人方]", "supplies", "需方|买方|采购[人方]"),
        Tie("(?:出借|贷款)[人方]", "lent_to", "借款[人方]"),
        Tie("劳动者", "works_at", "用人单位"),
        Tie("(?:委托|发包)[人方]", "hired", "(?:受托|承包)[人方]"),
        Tie("原告", "sued", "被告"),
    ),
    obliges="应当|应在|应向|必须|有权|不得",
    definition=rf"(?:以下简称|以下称|简称)为?[：:]?[“\"「]?(?P<term>[{HAN}]{{2,10}})[”\"」）)]",
    itself=f"本?(?:{_AGREEMENT}|公司)|[双各]方|附件.?|{_ROLE}",
)
