"""What kind of question it is: a broad one, or one about nothing in the folder."""

import re

from explorer.text import fold, tokens

_FUNCTION_WORDS = """
a about all an and any are as at be been by can could did do does for from had has have here how i in is it its me my of
on or our please s should tell than that the their them there these they this those to was we were what when where which
who whom whose why will with would you your
а бы был была были было в во все всех вы где да для до есть же за зачем здесь и из или их к как какая какие какой какое
каковы ко когда кого кто ли мне мы на назови о об от по пожалуйста почему про расскажи с сколько со такое тут у чем что
это этих этой этом этот эти я
"""
_CHINESE_FUNCTION_WORDS = re.compile(
    "什么时候|为什么|怎么样|什么|哪些|哪个|哪里|哪儿|多少|怎么|如何|这些|这个|一下|请问|[的了吗呢是有谁请]"
)
_BROAD = re.compile(
    r"\b(?:themes?|topics?|overview|summar\w+|gist|takeaways|big picture|(?:main|key) (?:ideas|points|subjects)"
    r"|about(?=\W*$)|тем[ыау]?|темах|тематик\w+|обзор\w*|о чем|про что"
    r"|резюм\w+|кратк\w+|вкратце|суть|(?:главн|основн)\w+ (?:иде|мысл)\w+)\b"
    r"|主题|话题|概述|概括|概览|总结|摘要|主要内容|要点|讲(?:了|的是)?(?:些)?什么|关于什么"
)
_ABOUT_THE_WHOLE = """
main key major central common recurring overall general important top biggest brief short briefly write provide across
give list show us
throughout appear come up cover discussed mentioned find found identify contain content everything whole entire most
document docs file folder collection corpus workspace dataset data text material notes archive sources
главные основные ключевые общие важные самые центральные сделай напиши изложи опиши выдели обсуждаются затрагиваются
встречаются поднимаются говорится идет речь перечисли покажи
содержание документы документах файлы папка папке папки коллекция коллекции
корпус тексты материалы заметки архив база целом всей всего
"""
_CHINESE_ABOUT_THE_WHOLE = re.compile(
    "这些|这个|哪些|一下|文件夹|主要|核心|关键|整体|所有|全部|文档|文件|资料|材料|文本|内容|涉及|讨论|包含|简要|[中里都些给我对做个]"
)

_FUNCTION_TOKENS = frozenset(tokens(_FUNCTION_WORDS))
_WHOLE_TOKENS = frozenset(tokens(_ABOUT_THE_WHOLE))


def content_tokens(question: str) -> list[str]:
    """The distinct tokens that say what the question is about."""
    own = tokens(_CHINESE_FUNCTION_WORDS.sub(" ", question))
    return [token for token in dict.fromkeys(own) if token not in _FUNCTION_TOKENS]


def is_function_word(token: str) -> bool:
    return token in _FUNCTION_TOKENS


def is_broad(question: str) -> bool:
    """Whether it asks for themes or a summary, and of nothing in particular."""
    rest, cues = _BROAD.subn(" ", fold(question))
    return cues > 0 and _WHOLE_TOKENS.issuperset(content_tokens(_CHINESE_ABOUT_THE_WHOLE.sub(" ", rest)))
