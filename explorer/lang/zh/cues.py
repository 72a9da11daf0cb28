"""The Chinese words that give a learned fact its type, and those that take it back."""

import re

from explorer.lang.cue_words import OBJECT, SUBJECT, Cues, noun, verb
from explorer.lang.found import Span
from explorer.lang.zh.segmenter import FOREIGN_NAME, LATIN, NATIVE_NAME, words_of
from explorer.text import simplified

_PROPER = ("nr", "ns", "nt", "nz", "j", NATIVE_NAME, FOREIGN_NAME, LATIN)
_TRADE = re.compile(
    r"\w{2,}(?:集团|控股|股份|证券|信托|保险|人寿|纺织|电器|地产|置业|物业|水泥|钢铁|[实药煤酒乳矿纸铝铜]业)"
)
"""A short name is often everyday words and a trade, as in 远山水泥. 能源 and 汽车 end too many plain phrases."""


def _is_no_name(text: str, name: Span) -> bool:
    """One that the model doubts, if it cuts a word in two or has only the dictionary's common words."""
    if not name.tentative:
        return False
    words = [word for word in words_of(simplified(text)) if word.start < name.end and name.start < word.end]
    common = [word for word in words if len(word.text) > 1 and not word.tag.startswith(_PROPER)]
    if text[name.start] == "的" or any(word.start < name.start or name.end < word.end for word in common):
        return True
    return common == words and not _TRADE.fullmatch(simplified(text[name.start : name.end]))


CUES = Cues(
    {
        "work": (
            noun(f"{OBJECT}的?(?P<cue>董事长|董事局主席|总经理|总裁|首席执行官|CEO|行长)(?!助理|秘书)", "leads"),
            noun(f"{OBJECT}的?(?P<cue>(?:独立)?董事|监事)(?![长会局])", "member_of"),
            verb("出任|加入|加盟|任命|聘任|当选", phase="starts"),
            verb("辞去|离开|卸任", phase="ends"),
            verb("曾任|历任", phase="held"),
            verb("现任|担任|任职|就职", phase="holds"),
        ),
        "owns": (
            verb("收购|并购|购买|买下|受让|购入|入主", "acquired"),
            verb(f"{SUBJECT}[^{OBJECT}，,]*(?P<cue>出售|转让|卖出|清仓)(?![给予至])", "owns", "ends"),
            verb("投资|入股|参股|增资|注资|增持|认购|举牌|领投|跟投|出资|买入", "invested_in"),
            noun("[子孙分]公司|旗下|下属|隶属", "<part_of"),
            verb("持有|持股|所持|拥有|控制|减持", "owns"),
            noun("股东|母公司|控股(?!子)", "owns"),
            noun("股[权份]"),
        ),
        "founded": (verb("创[立办建]|成立|设立"), noun("创始人|创办人")),
        "based": (noun("总部|位于|注册地|坐落"),),
        "supplies": (verb("供应(?!商)|供货|提供|销售|采购"), noun("供应商|客户")),
        "partners": (verb("合作|携手|联手|联合|共同|合资|结盟|签[署订约]|牵手"), noun("伙伴|联盟")),
        "spouse": (verb("结婚|嫁给|娶", phase="starts"), noun("妻|丈夫|夫人|配偶|夫妇")),
        "parent": (noun("[之长次儿]子|[之长次]女|女儿|父|母亲"),),
        "studied": (verb("毕业|就读|考入|获得.{0,8}学位"),),
    },
    unreal=re.compile(
        "是否|计划|打算|准备|考虑|希望|要求|建议|试图|有意|有望|意向|拟|即将|将(?![军领§◆◇其所持])|放弃|终止|拒绝|提名"
        "|寻求|欲|洽谈|商谈|筹划|否认|没有?|未(?!来)|不(?![仅但久少断过同])|无(?![偿锡线])|并非|应当"
    ),
    failed=re.compile("失败|告吹|未果|落空|终止|被否"),
    clause_start=re.compile("[，,；;：:]"),
    is_no_name=_is_no_name,
)
