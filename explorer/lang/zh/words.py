"""Chinese words that sentences, names, readers and search need. `protocol.py` says what each list is for."""

from explorer.lang.protocol import DocumentWords, Grammar, NameWords, Numerals, QuestionWords
from explorer.text import HAN

LEGAL_FORMS = ("股份有限公司", "有限责任公司", "有限公司")
_WORD_FORMATS = (
    "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting", "taiwaneseCountingThousand",
)  # fmt: skip
# Unicode normalisation does not link these radicals to their characters.
_RADICALS = "⻓⻔⻅⻉⻋⻙⻚⻛⻜⻢⻥⻦⻧⻨⻩⻬⻮⻰⻳⺠⻄⻘⻝⻣⻤⻆⻁"
_CHARACTERS = "长门见贝车韦页风飞马鱼鸟卤麦黄齐齿龙龟民西青食骨鬼角虎"


def _counted(number: int) -> str:
    if number >= 1000:
        return str(number)
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    text = "".join("〇一二三四五六七八九"[int(digit)] + unit if digit != "0" else "零" for digit, unit in places)
    return text.strip("零").removeprefix("一" if 10 <= number < 20 else "")


GRAMMAR = Grammar(
    copula="是",
    defines="是指",
    sample=("该公司位于北京。",),
    unrelated=("火车明天早上几点出发？", "这种鸟生活在热带雨林里。"),
)

NAMES = NameWords(
    joined_legal_forms=f"(?<=[{HAN}]{{2}})(?:{'|'.join(LEGAL_FORMS)}|公司)",
    hereinafter="简称|以下简称",
    same_person="(?<!其)[他她](?!们)|^(?:其|曾|现任|现居|历任|毕业|出生|生于|[男女][，,])",
)

DOCUMENTS = DocumentWords(
    boilerplate="版权所有",
    page_before="第",
    page_after="页",
    page_of="共",
    chapter=r"第[\d一二三四五六七八九十百]+[章篇](?:\s|$)",
    recitals="鉴于|前言|序言",
    operative="(?:达成|订立|签订)(?:如下|以下)|(?:协议|约定)如下",
    numerals=(Numerals("一", _counted, dict.fromkeys(_WORD_FORMATS, "一")),),
    heading_style="标题",
    untitled="无标题|未命名",
    default_title="演示文稿|幻灯片",
    default_sheet="工作表",
    keys={"title": ("标题",), "tags": ("标签",)},
    glyph_twins=tuple(zip(_RADICALS, _CHARACTERS, strict=True)),
    ocr_sets=(("chi_sim", "eng"), ("chi_tra", "eng")),
)

QUESTIONS = QuestionWords(
    function_pattern="什么时候|为什么|怎么样|什么|哪些|哪个|哪里|哪儿|多少|怎么|如何|这些|这个|一下|请问"
    "|[的了吗呢是有谁请]",
    broad="主题|话题|概述|概括|概览|总结|摘要|主要内容|要点|讲(?:了|的是)?(?:些)?什么|关于什么",
    whole_pattern="这些|这个|哪些|一下|文件夹|主要|核心|关键|整体|所有|全部|文档|文件|资料|材料|文本|内容|涉及|讨论"
    "|包含|简要|[中里都些给我对做个]",
    open_ended="风险|问题|异常|可疑|隐患|疑点|不对|矛盾|弱点|危险|注意|建议|重要|这里|这些|文件|文档|资料",
    how_to="怎么|如何|怎样|多少",
    points_at_source="第[一二][个段]?(?:来源|资料)",
    file_headers={"question": ("问题",), "answer": ("答案",), "documents": ("文档", "文件")},
)
