"""The Chinese wordings of each relation, as patterns over a clause whose names are replaced by §.

A is the subject and B the object; each may be a list. ! marks where a denial may stand.
"""

import re

from explorer.lang.ends import rules_of

_LEADER = (
    "(?:董事长|董事会主席|总经理|总裁|首席执行官|主席|校长|院长|行长|"
    "会长|局长|部长|市长|省长|总统|总理|国王|负责人|法定代表人|掌门人)"
)
_STAFF = (
    "(?:副[^§的]{1,3}|[^§的是]{0,3}(?:总监|"
    "(?<!总)经理|工程师|会计师|分析师|研究员|教授|顾问|主任)|首席(?!执行)[^§]{2}官|员工|记者|发言人|律师|高管|秘书)"
)
_HOLDS = "(?:担任|出任|就任|兼任|接任|升任|被?(?:任命|聘任|选举)为|任|当选为?|是|为|成为|系)"
_LEAVES = "(?:辞去|辞任|卸任|被免去|离任)"
_WHICH = "(?:一[家名位个]|[首现前]任|[前原])?"
_ROLES = {
    _LEADER: "leads",
    _STAFF: "works_at",
    "(?:联合)?(?:创始人|创办人|创立者)": "founded",
    "(?:控股|最大|第一大|大)?股东|实际控制人|所有者|老板|母公司": "owns",
    "(?:全资|控股)?子公司|分公司|分支机构|一部分|下属[^§]{0,2}|支流": "part_of",
    "成员国?|会员|(?:独立)?董事(?![会长])|委员(?!会)|党员": "member_of",
    "作者|开发者|开发商|设计者|发明者|导演|制造商": "created",
    "供应商|供货商": "supplies",
    "客户": "<supplies",
    "投资方|投资人|投资者": "invested_in",
    "合作伙伴|合作方": "partner_of",
    "妻子|丈夫|夫人|配偶|(?<=前)[妻夫]": "spouse_of",
    "父亲|母亲": "parent_of",
    "儿子|女儿|长子|次子|之子|之女": "<parent_of",
    "哥哥|弟弟|姐姐|妹妹|兄长|侄子|孙子|叔叔|亲属|亲戚": "relative_of",
    "首都|省会|首府": "located_in",
    "公民": "citizen_of",
}
_POSTS = ("leads", "works_at", "member_of")
_ALSO = "(?:[^§的]{2,5}[兼、])?"
_ACTIONS = {
    "创办|创立|创建|成立|建立|组建|设立": "founded",
    "收购|并购|兼并|买下|购入|购得|购买|买入|受让": "acquired",
    "出售|卖出|卖掉|转让": "owns-",
    "起诉|状告": "sued",
    "拥有|持有|持股|控股|控制|所有": "owns",
    "领导|执掌|掌管|率领|管理|经营": "leads",
    "开发|研发|设计|发明|创作|编写|撰写|执导|推出|发布|制造|著有": "created",
    "投资|入股|注资": "invested_in",
    "使用|采用|基于|依赖": "uses",
}
_STAKE = "的?(?:约|全部|多数|部分|少数|剩余|任何)?的?(?:[\\d.]+[%％]|百分之[^的股]+)?的?(?:股[份权票]|控[股制]权|权益)"
_ACTION_ENDS = f"(?={_STAKE}(?:$|[后并和及、给予])|$|[\\d后并等之和及、给予]|以[来后]|用于|作为)"
"""Anything else makes the action the subject of another verb, or part of a noun: 收购§失败, 收购§的传闻."""

_APPOSITIONS = (
    *((f"B(?:的|旗下的?)?{_WHICH}{_ALSO}(?P<post>{role})A", to) for role, to in _ROLES.items()),
    *((f"A!所?(?:{verbs})的B", to) for verbs, to in _ACTIONS.items()),
    ("(?:位于|总部设在)B的A", "located_in"),
    ("B旗下的?A", "part_of"),
)
_PATTERNS = (
    *(
        (f"A!{_HOLDS}B(?:的|旗下的?)?{_WHICH}{_ALSO}(?P<post>{role})(?!的|一事|之说)", to)
        for role, to in _ROLES.items()
    ),
    *((f"A!{_LEAVES}B的?{_ALSO}(?P<post>{role})", f"{to}-") for role, to in _ROLES.items() if to in _POSTS),
    *((f"B(?:的|旗下的?)?{_WHICH}{_ALSO}(?P<post>{role})!(?:是|为)A", to) for role, to in _ROLES.items()),
    *(
        (f"B(?:任命|聘任|聘请|选举)A(?:为|担任)(?:公司)?(?P<post>{role})", f"{to}+")
        for role, to in _ROLES.items()
        if to in _POSTS
    ),
    *((f"B免去A的?(?P<post>{role})", f"{to}-") for role, to in _ROLES.items() if to in _POSTS),
    *(
        (f"A!(?:在§|向§)?(?:共同|联合|全资)?(?:{verbs})过?(?:[^§的!]{{0,8}}的)?(?:§的)?B{_ACTION_ENDS}", to)
        for verbs, to in _ACTIONS.items()
    ),
    *(
        (f"B(?:{_STAKE})?!(?:是|系)?(?:由|被|为|归)A(?:在§)?(?:以[^§]{{1,12}}?)?(?:共同|联合|全资)?所?(?:{verbs})", to)
        for verbs, to in _ACTIONS.items()
    ),
    ("A[在对于]B中?的?(?:持股|出资|股权)比例(?:为|是|达到?)(?=约?[\\d百])", "owns"),
    ("A!在B中?(?:持股|占股|持有(?=约?[\\d百]))", "owns"),
    (f"A!完成对B(?:{_STAKE})?的(?:收购|并购)", "acquired"),
    (f"§[将把]B(?:{_STAKE})?(?:出售|转让|卖)[给予]A", "acquired"),
    (f"A[将把](?:其?所?持有?的)?B(?:{_STAKE})?(?:出售|转让|卖)", "owns-"),
    (f"A!在B{_HOLDS}(?P<post>{_LEADER})", "leads"),
    (f"A!在B(?:工作|任职|任教|上班|供职|{_HOLDS}(?P<post>{_STAFF}))", "works_at lives_in"),
    ("A!(?:就职于|任职于|供职于|任教于|受雇于|效力于)B", "works_at"),
    ("A!(?:入职|加盟|加入)B", "works_at+ member_of+"),
    ("A!(?:从|自)B(?:离职|辞职|退休|离任)", "works_at-"),
    ("A!(?:离开|退出)B", "works_at- member_of-"),
    ("A!被B(?:解雇|辞退|开除|解聘)", "works_at-"),
    ("A!(?:解雇|辞退|开除|解聘)B", "<works_at-"),
    ("A!(?:聘请|聘用|雇用|雇佣|录用)B(?![为担])", "<works_at+ hired"),
    ("A的?(?:总部|注册地)?!(?:位于|坐落于|坐落在|地处|设在|设于|注册于)B", "located_in"),
    ("A的?总部!在B", "located_in"),
    ("A!在B(?:注册|成立)", "located_in"),
    ("A!是(?:一[家座个所])?(?:总部)?位于B", "located_in"),
    ("A!(?:属于|隶属于?)B", "<owns part_of"),
    ("A!(?:下辖|下设)B", "<part_of"),
    ("A!(?:出生于|生于|出生在)B", "born_in"),
    ("A!在B出生", "born_in"),
    ("A!(?:逝世于|卒于|病逝于|死于)B", "died_in"),
    ("A!在B(?:去世|逝世|病逝)", "died_in"),
    ("A!(?:住在|居住在|居住于|定居于?|生活在|居|移居)B", "lives_in"),
    ("A!(?:就读于?|考入)B", "studied_at"),
    ("A!在B(?:学习|读书|就读)", "studied_at"),
    ("A!毕业于B", "studied_at-"),
    ("A!(?:在|从)B毕业", "studied_at-"),
    ("A!(?:嫁给|迎娶|娶)B", "spouse_of"),
    ("A!(?:与|和|同|跟)B!(?:结婚|是夫妻)", "spouse_of"),
    ("A!(?:与|和|同|跟)B!离婚", "spouse_of-"),
    ("A!(?:与|和|同|跟)B!(?:签署|签订)[^§]{0,6}(?:合同|协议)", "partner_of+"),
    ("A!(?:与|和|同|跟)B!(?:终止|解除)(?:合作|合同|协议)", "partner_of-"),
    ("A!(?:与|和|同|跟)B!(?:达成|建立|开展|展开)?(?:战略)?合作", "partner_of"),
    ("A!(?:与|和|同|跟)B!(?:在§)?(?:会面|会谈|见面|会晤)", "met"),
    ("A!(?:会见|接见|拜访)B", "met"),
    ("A!(?:向|为|给)B(?:供应|供货|提供(?![^§]{0,12}(?:贷款|借款|授信|担保)))", "supplies"),
    ("A!(?:向|从)B(?:采购|购买)", "<supplies"),
    ("A!(?:向|对)B(?:投资|注资)", "invested_in"),
    ("A!(?:向|为|给)B(?:(?:提供|发放)[^§]{0,12}(?:贷款|借款|授信)|放贷|出借)", "lent_to"),
    ("A!(?:贷款|借款|借)[^§]{0,10}给B", "lent_to"),
    ("A!(?:向|从)B(?:借款|贷款|借入|(?:获得|取得)[^§]{0,12}贷款)", "<lent_to"),
    ("A!(?:对|向)B提起[^§]{0,4}诉讼", "sued"),
    ("A!用B", "uses"),
    ("A!(?:参加|参与)B", "took_part_in"),
)
_LIST = "§(?:[、和与及]§){0,20}"


def _compiled(pattern: str) -> re.Pattern[str]:
    # A subject opens its clause or follows a title, so that the object of an earlier verb is not taken for one.
    pattern = re.sub(r"(?<!\(\?)(?<!\(\?<)!(?!\])", "!?", pattern)
    if pattern.startswith("A") and not pattern.endswith("的B"):
        pattern = "(?<![对向与和同跟从给把被由在于、及])" + pattern
    return re.compile(pattern.replace("A", f"(?P<a>{_LIST})").replace("B", f"(?P<b>{_LIST})"))


PATTERNS = tuple(
    (_compiled(pattern), rules_of(relations), table is _PATTERNS)
    for table in (_PATTERNS, _APPOSITIONS)
    for pattern, relations in table
)
"""Each with its readings, and whether it asserts its fact or takes it for granted."""

UNREAL = re.compile(
    "是否|计划|打算|准备|考虑|希望|要求|邀请|建议|敦促|同意|试图|有意|有望|拟|即将|将(?![军领§其所持])|未能|放弃"
    "|终止(?=收购)|拒绝|提名|寻求|欲"
)
STAKE = re.compile(_STAKE)
CLUBS = ("党", "会", "联盟", "组织", "队")
"""Who joins or leaves one of these is its member and not its employee."""

DENIAL = re.compile("并没有|并未|并非|从未|从没|未曾|不曾|尚未|没有|不再|并不|不(?!仅|但|久)|未(?!来)|没")
FILLER = re.compile(
    r"[于在自从]?[同去今次当]年(?:\d{1,2}月)?(?:\d{1,2}日)?(?:起|以来|底|初)?|(?:出资|斥资|耗资)?\0+(?:期间|间|的价格"
    r"|的对价|现金)?|[（(][^（）()§]*[）)]|[《》“”「」\s!]|曾经|已经|目前|现在|正式|一直|随后|后来|此后|成功|最终|先后"
    r"|主要|长期|同时|先生|女士|博士|此前|直接|间接|合计|分别|宣布|否认|[曾已也还都均则又了]"
    r"|(?<![出实发表])现(?=[任居为是在])|原(?=[任为是系])"
)
PERSON_PRONOUN = re.compile("^(?:[他她](?!们))")
THING_PRONOUN = re.compile("^(?:[该本]?(?:公司|集团|企业)|该[行校院厂市县]|它(?!们))")
TITLED = re.compile(f"§的?{_WHICH}(?:{'|'.join(_ROLES)})§")
