"""How people speak of themselves in English, Russian and Chinese."""

import re
from typing import NamedTuple


class Relation(NamedTuple):
    """A `single` relation has one value at a time. `cues` are words of a question that calls for it."""

    phrase: str
    type: str
    cues: str
    single: bool = False
    lasting: bool = True


RELATIONS = {
    "named": Relation("is named", "person", r"\bname|\bcalled|зовут|\bимя|叫|名字", single=True),
    "works_at": Relation(
        "works at", "organization", r"\bwork|employ|company|\bfirm|работ|компани|фирм|工作|公司|单位|雇主", single=True
    ),
    "works_as": Relation("works as", "concept", r"\bjob|\brole|profession|\bкем\b|професси|должност|职业", single=True),
    "lives_in": Relation("lives in", "location", r"\blive|\bcity|\btown|\bжив|\bгород|住|城市", single=True),
    "comes_from": Relation("comes from", "location", r"\bfrom\b|\bborn|hometown|откуда|\bродн|来自|老家", single=True),
    "studies_at": Relation("studies at", "organization", r"\bstud|universit|school|\bучус|\bвуз|универ|学校|大学"),
    "interested_in": Relation("is interested in", "concept", r"interest|\bhobb|интерес|увлека|兴趣|爱好"),
    "likes": Relation("likes", "concept", r"\blike|\blove|prefer|favou?rite|\bлюб|нрав|предпоч|喜欢"),
    "speaks": Relation("speaks", "concept", r"\bspeak|language|говор|\bязык|语言|会说"),
    "uses": Relation("uses", "concept", r"\bus(?:e|ing)\b|\btool|польз|使用"),
    "worked_at": Relation("used to work at", "organization", r"\bworked|former|работала?\b|бывш|以前"),
    "works_on": Relation("is working on", "concept", r"working on|project|проект|занима|项目", lasting=False),
    "learns": Relation("is learning", "concept", r"\blearn|\bstudying|изуча|\bучу\b|学", lasting=False),
    "visited": Relation("visited", "location", r"\bvisit|\bwent|\btrip|ездил|\bбыла?\b|去了|去过", lasting=False),
    "met": Relation("met", "person", r"\bmeet|\bmet\b|встреч|встрет|见", lasting=False),
    "attended": Relation("attended", "concept", r"attend|took part|участв|\bходил|参加", lasting=False),
    "bought": Relation("bought", "concept", r"\bbuy|\bbought|купил|покуп|买", lasting=False),
    "will_visit": Relation("plans to go to", "location", r"\bgoing|\btrip|\bplan|\bеду|поезд|要去", lasting=False),
}

_NOT = r"(?P<no>not |never |no longer )?"
_DO_NOT = r"(?P<no>(?:do |did |have )?(?:not|never) |no longer )?"
_НЕ = r"(?P<no>не )?"
_不 = r"(?P<no>不再|不是|不|没有?)?"
_JOBS_EN = r"(?:er|or|ist|ian|[tu]ant|student|agent|architect|analyst|nurse|chef|lead|head|executive|ceo|cto|cfo)"
_JOB_EN = rf"(?:[\w-]+ ){{0,2}}\w*{_JOBS_EN}"
_JOBS_RU = r"(?:ист(?:ка)?|[чщн]ик|[чщн]ица|тель|тор|[её]р|олог|тик|врач|юрист|студент(?:ка)?|адвокат|консультант)"

# A clause is matched without its "I". The first wording that fits wins. `named` wants a name that the extractor knows.
_WORDINGS = [
    ("named", rf"(?:my name is|am called|(?:please |you can )?call me) {_NOT}(?P<x>.+)"),
    ("named", r"(?P<no>do not )call me (?P<x>.+)"),
    ("works_on", rf"(?:am )?{_DO_NOT}work(?:ing)? on (?P<x>.+)"),
    ("works_as", rf"(?:am )?{_DO_NOT}work(?:ing)? as (?:an? |the )?(?P<x>.+?)(?P<rest> (?:at|for) .+)?"),
    ("works_at", rf"(?:am )?{_DO_NOT}(?:work(?:ing)?|employed) (?:at|for|by) (?P<x>.+?)(?P<rest> as .+)?"),
    ("works_at", r"(?:(?:have )?joined|work in) (?P<named>.+)"),
    ("works_at", rf"my (?:employer|company) is {_NOT}(?P<x>.+)"),
    ("works_at", r"(?:have )?(?P<no>left|quit|resigned from) (?:my job at )?(?P<named>.+)"),
    ("worked_at", rf"(?:used to work|{_DO_NOT}worked) (?:at|for) (?P<x>.+)"),
    ("lives_in", rf"(?:am |have )?{_DO_NOT}(?:live in|living in|based in|moved to) (?P<x>.+)"),
    ("comes_from", rf"(?:am |was )?{_DO_NOT}(?:(?:come )?from|born in) (?P<named>.+)"),
    ("studies_at", rf"(?:am )?{_DO_NOT}study(?:ing)? at (?P<x>.+)"),
    ("interested_in", rf"(?:am )?{_NOT}(?:interested in|keen on) (?P<x>.+)"),
    ("interested_in", r"(?:have )?(?P<no>lost) interest in (?P<x>.+)"),
    ("likes", r"(?P<no>hate|dislike) (?P<x>.+)"),
    ("likes", rf"{_DO_NOT}(?:like|love|enjoy|prefer) (?P<x>.+)"),
    ("speaks", rf"{_DO_NOT}speak (?P<named>.+)"),
    ("uses", r"(?:have )?(?P<no>stopped|quit) using (?P<x>.+)"),
    ("attended", rf"(?:have )?{_DO_NOT}(?:attended|attend|took part in) (?P<x>.+)"),
    ("bought", rf"(?:have )?{_DO_NOT}(?:bought|buy) (?P<x>.+)"),
    ("uses", rf"(?:am )?{_DO_NOT}us(?:e|ing) (?P<x>.+)"),
    ("learns", rf"(?:am )?{_DO_NOT}(?:learning|study(?:ing)?) (?P<x>.+)"),
    ("visited", rf"(?:have )?{_DO_NOT}(?:visit(?:ed)?|went to|been to|was in|flew to|travell?ed to) (?P<named>.+)"),
    ("met", rf"(?:have )?{_DO_NOT}(?:met|meet)(?: with)? (?P<named>.+)"),
    ("will_visit", rf"(?:am|will) {_NOT}(?:(?:go|fly|travell?)(?:ing)? to|visit(?:ing)?) (?P<named>.+)"),
    ("works_as", rf"am {_NOT}(?:an?|the) (?!bit |little )(?P<x>{_JOB_EN})(?P<rest> (?:at|for|of) .+)?"),
    ("named", rf"am {_NOT}(?P<person>.+)"),
    ("named", rf"(?:меня зовут|мо[её] имя|зови(?:те)? меня)(?: [—–-])? {_НЕ}(?P<x>.+)"),
    ("named", r"(?:меня (?P<no>не) зовут) (?P<x>.+)"),
    ("works_on", rf"{_НЕ}(?:работаю над|занимаюсь) (?P<x>.+)"),
    ("works_at", rf"{_НЕ}работаю (?P<not>не )?(?:во?|на) (?P<x>.+)"),
    ("works_as", rf"{_НЕ}работаю (?P<x>(?:[\w-]+ )?[\w-]+(?:ом|ем|ём|ой|ей))(?P<rest> (?:во?|на) .+)?"),
    ("works_at", rf"мо[йя] (?:работодатель|компания)(?: [—–-])? {_НЕ}(?P<named>.+)"),
    ("attended", rf"{_НЕ}(?:(?:была?|ходила?|выступала?) на|участвовала? во?) (?P<x>(?-i:[а-яё]).+)"),
    ("bought", rf"{_НЕ}купила? (?P<x>.+)"),
    ("works_at", r"(?:устроил(?:ся|ась)|переш(?:[её]л|ла))(?: на работу)? во? (?P<named>.+)"),
    ("works_at", r"(?P<no>уволил(?:ся|ась)|уш(?:[её]л|ла)) (?:из|с) (?P<named>.+)"),
    ("worked_at", rf"{_НЕ}работала? (?:во?|на) (?P<x>.+)"),
    ("lives_in", rf"{_НЕ}(?:живу|переехала?) (?P<not>не )?(?:во?|на) (?P<x>.+)"),
    ("comes_from", rf"{_НЕ}(?:(?:родом )?из|родил(?:ся|ась) во?) (?P<named>.+)"),
    ("studies_at", rf"{_НЕ}учусь (?:во?|на) (?P<x>.+)"),
    ("interested_in", rf"(?:меня |мне )?{_НЕ}(?:интересуюсь|увлекаюсь) (?P<x>.+)"),
    ("interested_in", rf"(?:меня|мне) {_НЕ}интерес(?:у[ею]т|ен|н[аоы]) (?P<x>.+)"),
    ("likes", r"(?P<no>ненавижу|разлюбила?) (?P<x>.+)"),
    ("likes", rf"(?:мне )?{_НЕ}(?:люблю|обожаю|предпочитаю|(?<=[ен]е )нрав[ия]тся) (?P<x>.+)"),
    ("speaks", rf"{_НЕ}говорю (?P<x>по-.+)"),
    ("uses", rf"{_НЕ}(?:использую|пользуюсь|пишу на) (?P<x>.+)"),
    ("learns", rf"{_НЕ}(?:изучаю|учу) (?P<x>.+)"),
    ("visited", rf"{_НЕ}(?:(?:с?ъ?ездила?|летала?|была?|побывала?) (?:во?|на)|посетила?) (?P<named>.+)"),
    ("met", rf"{_НЕ}встре(?:тил|чал)(?:ся|ась) со? (?P<named>.+)"),
    ("will_visit", rf"{_НЕ}(?:по)?(?:еду|лечу) (?:во?|на) (?P<named>.+)"),
    ("works_as", rf"(?:[—–-] )?{_НЕ}(?P<x>(?:[\w-]+ )?[\w-]*{_JOBS_RU})(?P<rest> во? .+)?"),
    ("named", rf"(?:[—–-] )?{_НЕ}(?P<person>[а-яё].+)"),
    ("named", rf"(?:的名字{_不}[是叫]|(?P<not>不)?叫)(?P<x>.+)"),
    ("worked_at", r"(?:以前|曾经?|之前)在(?P<x>.+?)(?:工作|上班|任职)过?"),
    ("works_at", rf"{_不}在(?P<x>.+?)(?:工作|上班|任职)"),
    ("works_at", r"(?:就职于|加入了?)(?P<x>.+)"),
    ("works_at", r"从(?P<x>.+?)(?P<no>离职|辞职)"),
    ("studies_at", rf"{_不}在(?P<x>.+?)(?:读书|上学|学习)"),
    ("lives_in", rf"{_不}(?:住在?|生活在|搬到了?)(?P<x>.+)"),
    ("comes_from", rf"{_不}(?:来自|出生[在于])(?P<x>.+)"),
    ("interested_in", rf"对(?P<x>.+?)[很也]?{_不}[感有]?兴趣"),
    ("likes", r"(?P<no>讨厌)(?P<x>.+)"),
    ("likes", rf"{_不}(?:喜欢|热爱)(?P<x>.+)"),
    ("speaks", rf"{_不}会[说讲](?P<x>.+)"),
    ("works_on", r"正?在(?:做|研究)(?P<x>.+)"),
    ("learns", rf"{_不}正?在学习?(?P<x>.+)"),
    ("uses", rf"{_不}在?使用(?P<x>.+)"),
    ("will_visit", rf"{_不}(?:要|打算|将)去(?P<x>.+?)(?:出差|旅游)?"),
    ("visited", rf"{_不}去[了过](?P<x>.+?)(?:出差|旅游)?"),
    ("attended", r"参加[了过](?P<x>.+)"),
    ("bought", r"买了(?P<x>.+)"),
    ("met", r"见[了过](?P<x>.+)"),
    ("works_as", r"(?P<no>不)?是(?:一?[名个位])?(?P<x>.{1,8}[师员生家理者])"),
]
WORDINGS = [(relation, re.compile(pattern, re.IGNORECASE)) for relation, pattern in _WORDINGS]
