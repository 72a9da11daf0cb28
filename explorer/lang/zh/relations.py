"""The Chinese wordings of each relation, as patterns over a clause whose names are replaced by §.

A is the subject and B the object; each may be a list. ! marks where a denial may stand.
"""

import re

from explorer.lang.ends import Rule, rules_of

_LEADER = (
    "(?:董事长|总经理|总裁|首席执行官|主席|校长|院长|行长|"
    "会长|局长|部长|市长|省长|总统|总理|国王|负责人|法定代表人|掌门人)"
)
_STAFF = (
    "(?:副[^§的]{1,3}|[^§的是]{0,3}(?:总监|"
    "(?<!总)经理|工程师|会计师|分析师|研究员|教授|顾问|主任)|员工|记者|发言人|律师|高管|秘书)"
)
_HOLDS = "(?:担任|出任|就任|兼任|任|当选为?|是|为|成为|系)"
_ROLES = {
    _LEADER: "leads",
    _STAFF: "works_at",
    "(?:联合)?(?:创始人|创办人|创立者)": "founded",
    "(?:控股|最大|第一大|大)?股东|实际控制人|所有者|老板|母公司": "owns",
    "(?:全资|控股)?子公司|分公司|分支机构|一部分|下属[^§]{0,2}|支流": "part_of",
    "成员国?|会员|(?:独立)?董事(?!会)|委员(?!会)|党员": "member_of",
    "作者|开发者|开发商|设计者|发明者|导演|制造商": "created",
    "供应商|供货商": "supplies",
    "客户": "<supplies",
    "投资方|投资人|投资者": "invested_in",
    "合作伙伴|合作方": "partner_of",
    "妻子|丈夫|夫人|配偶": "spouse_of",
    "父亲|母亲": "parent_of",
    "儿子|女儿|长子|次子|之子|之女": "<parent_of",
    "哥哥|弟弟|姐姐|妹妹|兄长|侄子|孙子|叔叔|亲属|亲戚": "relative_of",
    "首都|省会|首府": "located_in",
    "公民": "citizen_of",
}
_ACTIONS = {
    "创办|创立|创建|成立|建立|组建|设立": "founded",
    "收购|并购|兼并|买下": "acquired",
    "拥有|持有|控股|控制|所有": "owns",
    "领导|执掌|掌管|率领|管理|经营": "leads",
    "开发|研发|设计|发明|创作|编写|撰写|执导|推出|发布|制造|著有": "created",
    "投资|入股|注资": "invested_in",
    "使用|采用|基于|依赖": "uses",
}
_PATTERNS = (
    *((f"A!{_HOLDS}B(?:的|旗下的?)?(?:一[家名位个]|[首现前]任)?(?:{role})", to) for role, to in _ROLES.items()),
    *((f"B(?:的|旗下的?)?(?:[首现前]任)?(?:{role})(?:!(?:是|为))?A", to) for role, to in _ROLES.items()),
    *(
        (f"A!(?:在§)?(?:共同|联合|全资)?(?:{verbs})过?(?:[^§的!]{{0,8}}的)?(?:§的)?B(?!的(?!股|全部|多数|控股))", to)
        for verbs, to in _ACTIONS.items()
    ),
    *(
        (f"B!(?:是|系)?(?:由|被|为|归)A(?:在§)?(?:以[^§]{{1,12}}?)?(?:共同|联合|全资)?所?(?:{verbs})", to)
        for verbs, to in _ACTIONS.items()
    ),
    *((f"A!所?(?:{verbs})的B", to) for verbs, to in _ACTIONS.items()),
    (f"A!在B{_HOLDS}{_LEADER}", "leads"),
    (f"A!在B(?:工作|任职|任教|上班|供职|{_HOLDS}{_STAFF})", "works_at lives_in"),
    ("A!(?:就职于|任职于|供职于|任教于|受雇于|效力于|入职)B", "works_at"),
    ("A!加入B", "member_of"),
    ("A!(?:聘请|聘用|雇用)B", "hired"),
    ("A的?(?:总部|注册地)?!(?:位于|坐落于|坐落在|地处|设在|设于|注册于)B", "located_in"),
    ("A的?总部!在B", "located_in"),
    ("A!在B(?:注册|成立)", "located_in"),
    ("A!是(?:一[家座个所])?(?:总部)?位于B", "located_in"),
    ("(?:位于|总部设在)B的A", "located_in"),
    ("A!(?:属于|隶属于?)B", "<owns part_of"),
    ("B旗下的?A", "part_of"),
    ("A!(?:下辖|下设)B", "<part_of"),
    ("A!(?:出生于|生于|出生在)B", "born_in"),
    ("A!在B出生", "born_in"),
    ("A!(?:逝世于|卒于|病逝于|死于)B", "died_in"),
    ("A!在B(?:去世|逝世|病逝)", "died_in"),
    ("A!(?:住在|居住在|居住于|定居于?|生活在|居|移居)B", "lives_in"),
    ("A!(?:毕业于|就读于?|考入)B", "studied_at"),
    ("A!(?:在|从)B(?:学习|读书|就读|毕业)", "studied_at"),
    ("A!(?:嫁给|迎娶|娶)B", "spouse_of"),
    ("A!(?:与|和|同|跟)B!(?:结婚|是夫妻)", "spouse_of"),
    ("A!(?:与|和|同|跟)B!(?:达成|建立|开展|展开)?(?:战略)?合作", "partner_of"),
    ("A!(?:与|和|同|跟)B!(?:在§)?(?:会面|会谈|见面|会晤)", "met"),
    ("A!(?:会见|接见|拜访)B", "met"),
    ("A!(?:向|为|给)B(?:供应|供货|提供(?!贷款))", "supplies"),
    ("A!(?:向|从)B(?:采购|购买)", "<supplies"),
    ("A!(?:向|对)B(?:投资|注资)", "invested_in"),
    ("A!(?:向|为|给)B(?:提供|发放)贷款", "lent_to"),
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


PATTERNS: tuple[tuple[re.Pattern[str], tuple[Rule, ...]], ...] = tuple(
    (_compiled(pattern), rules_of(relations)) for pattern, relations in _PATTERNS
)

UNREAL = re.compile(
    "如果|假如|假设|倘若|若是|是否|计划|打算|准备|考虑|希望|要求|邀请|建议|敦促|同意|试图|有意|有望|可能|或许|也许|据传|传闻|传言|据称|拟|即将|将(?![军领§])"
)
CONDITION = re.compile("如果|假如|假设|倘若|一旦|据传|传闻|传言")
DENIAL = re.compile("并没有|并未|并非|从未|从没|未曾|不曾|尚未|没有|不再|并不|否认|不(?!仅|但|久)|未(?!来)|没")
FILLER = re.compile(
    r"(?:[于在自从]?(?:\d{1,4}|[〇一二三四五六七八九十]{1,4}|[同去今次当])年(?:\d{1,2}月)?(?:\d{1,2}日)?(?:起|以来|底|初)?)"
    r"|[（(][^（）()§]*[）)]|[《》“”「」\s!]|曾经|已经|目前|现在|正式|一直|随后|后来|此后|成功|最终|先后|主要|长期|同时|先生|女士|博士"
    r"|[曾已也还都均则又了]|(?<![出实发表])现(?=[任居为是在])|以[\d.]+[万亿]*[美欧港]?元(?:的价格)?"
)
PERSON_PRONOUN = re.compile("^(?:[他她](?!们))")
THING_PRONOUN = re.compile("^(?:[该本]?(?:公司|集团|企业)|该[行校院厂市县]|它(?!们))")
TITLED = re.compile(f"§的?(?:{'|'.join(_ROLES)})§")
