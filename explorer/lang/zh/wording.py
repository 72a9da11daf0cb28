"""The Chinese words for when, how much and whether at all."""

import re
from functools import partial

from explorer.lang.wording import Wording, lead
from explorer.lang.zh.quantities import find_dates, find_shares, find_sums

_lead = partial(lead, spaced=False)
_THE_REST = r"(?:其余|剩余|余下|剩下)的?(?:[\d.]+[%％]的?(?:股[份权])?|股[份权票])"
_HOLDERS = "§+(?:[、和与及]§+)*"
_UNTRUE = "不实|不属实|谣言|假消息|虚假|子虚乌有|误传|误报|不准确|不成立|并非事实|与事实不符|毫无根据"

WORDING = Wording(
    find_dates,
    find_sums,
    find_shares,
    since=_lead("自从?|从"),
    until=_lead("直[至到]|(?<!截)至"),
    between=_lead("(?!)"),
    left=_lead("(?!)"),
    point=_lead("截[至止]|[于在]?"),
    dates_a_thing=_lead("根据|据"),
    price=_lead("(?:以|作价|斥资|出资|耗资|花费|(?:交易)?(?:金额|价格|对价|价款)[为达]?)(?:约|人民币|现金)*"),
    new_share=_lead("(?:[增升降]至|(?:持股|出资)比例[为达]?|持股|占股)约?"),
    bound=_lead("超过?|逾|至少|最多|近|不足|[由从]"),
    range_to=re.compile("[至到]"),
    since_after=re.compile("[底初末]?(?:起|以来|开始|至今)"),
    not_a_total=re.compile("/股|每股|以[上下]|的?(?:溢价|利率)"),
    share_of=re.compile("(?!)"),
    former=re.compile("(?<![目此之当提])前(?!往)|(?<!中)原(?![料油材])"),
    formerly=re.compile("(?<![未不])曾|此前|过去|以前"),
    no_longer=re.compile("不再"),
    leaves=re.compile("辞|离[职任婚开]|卸任|免去|退[休出]|解[雇聘除]|出售|转让|终止|至"),
    stake=re.compile("的?(?:部分|少数)?股[份权票]"),
    control=re.compile("全部|控[股制]权|多数|剩余|全资"),
    whole=re.compile("全部|所持|持有的|剩余"),
    remainder=re.compile(
        f"{_THE_REST}[则均]?(?:由|为|归){_HOLDERS}(?:持有|所有|拥有)(?![的])"
        f"|(?:^|[，；]){_HOLDERS}则?(?:持有|拥有){_THE_REST}(?![的§])"
    ),
    each=re.compile("各(?=持|以|出)"),
    respectively=re.compile("分别"),
    joiner=re.compile("[、和及]|并(?![购未非不没])"),
    breaks=re.compile("(?<![此随之以先最])后|但|因|而"),
    filler=re.compile("随后|此后|此前|[底初末间]|期间"),
    condition=re.compile("如果|假如|假设|倘若|一旦|若(?!干)"),
    hedge=re.compile(
        "据传|传闻|传言|网传|谣传|据称|据说|可能|或许|也许|或将|疑似|涉嫌|声称|谎称|误称|误报|误以为|宣称|指控|怀疑"
        "|猜测"
    ),
    opener=re.compile(
        "(?<![名简])称|表示|认为|认定|主张|说(?!明)|证明|证实|显示|表明|查明|报道|否认|辟谣|以为|听说|相信|发现|披露"
        "|透露|承认|确认"
    ),
    asserts=re.compile("(?:(?<![辩诉])称|表示|认定|(?<!听)说|证明|证实|显示|表明|查明|报道|发现|披露|透露|承认|确认)$"),
    denies=re.compile("(?:否认|辟谣)$"),
    doubts=re.compile("[不未没无]|难以|错误"),
    resumes=re.compile("但|然而|不过|；"),
    retracts=re.compile(
        f"{_UNTRUE}|未[经获得被]到?证实|无法证实|(?:被|遭到?|予以)否认|被证伪"
        "|(?:交易|收购|计划|最终|但)[^，]{0,4}(?:失败|告吹|终止|取消|未果|未能?(?:完成|成功)|被否决|流产)"
    ),
)
