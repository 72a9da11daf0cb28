"""How people follow a question up, and speak of themselves, in Chinese."""

from explorer.lang.protocol import ChatWords

_NOT = r"(?P<no>不再|不是|不|没有?)?"

_PAPER = "合同|协议|合约|报告|年报|发票|信函|纪要|判决书|章程|文件|文档"

CHAT = ChatWords(
    points_back="(?<!其)[他她它]|[这那该]|其(?!他)",
    same_of_another=r"呢\W*$",
    goes_on=r"^\W*还有",
    paper=_PAPER,
    many_papers=f"(?:其他|其它|别的|哪些|哪份|哪个|所有|每份)的?.{{0,4}}?(?:{_PAPER})",
    about_us="我是谁|我叫什么(?:名字)?|我在哪[里儿]?(?:工作|上班)|我住在?哪[里儿]?|我喜欢什么|我对什么感兴趣"
    "|我刚才问了什么",
    first_person="我",
    speaker="我",
    quoted_speaker="我",
    asks="[吗呢]|什么|哪|谁|是否",
    unreal="如果|假如|假设|要是|也许|翻译|[他她]说",
    filler="其实|现在|目前|已经|非常|[昨今明]天|[上下]周|最近|(?<=我)[也很还]|^[也很还]|了$",
    greeting="[你您]好|谢谢",
    not_a_thing="[这那它他她你]",
    cues={
        "named": "叫|名字",
        "works_at": "工作|公司|单位|雇主",
        "works_as": "职业",
        "lives_in": "住|城市",
        "comes_from": "来自|老家",
        "studies_at": "学校|大学",
        "interested_in": "兴趣|爱好",
        "likes": "喜欢",
        "speaks": "语言|会说",
        "uses": "使用",
        "worked_at": "以前",
        "works_on": "项目",
        "learns": "学",
        "visited": "去了|去过",
        "met": "见",
        "attended": "参加",
        "bought": "买",
        "will_visit": "要去",
    },
    statements=(
        ("named", rf"(?:的名字{_NOT}[是叫]|(?P<not>不)?叫)(?P<x>.+)"),
        ("worked_at", r"(?:以前|曾经?|之前)在(?P<x>.+?)(?:工作|上班|任职)过?"),
        ("works_at", rf"{_NOT}在(?P<x>.+?)(?:工作|上班|任职)"),
        ("works_at", r"(?:就职于|加入了?)(?P<x>.+)"),
        ("works_at", r"从(?P<x>.+?)(?P<no>离职|辞职)"),
        ("studies_at", rf"{_NOT}在(?P<x>.+?)(?:读书|上学|学习)"),
        ("lives_in", rf"{_NOT}(?:住在?|生活在|搬到了?)(?P<x>.+)"),
        ("comes_from", rf"{_NOT}(?:来自|出生[在于])(?P<x>.+)"),
        ("interested_in", rf"对(?P<x>.+?)[很也]?{_NOT}[感有]?兴趣"),
        ("likes", r"(?P<no>讨厌)(?P<x>.+)"),
        ("likes", rf"{_NOT}(?:喜欢|热爱)(?P<x>.+)"),
        ("speaks", rf"{_NOT}会[说讲](?P<x>.+)"),
        ("works_on", r"正?在(?:做|研究)(?P<x>.+)"),
        ("learns", rf"{_NOT}正?在学习?(?P<x>.+)"),
        ("uses", rf"{_NOT}在?使用(?P<x>.+)"),
        ("will_visit", rf"{_NOT}(?:要|打算|将)去(?P<x>.+?)(?:出差|旅游)?"),
        ("visited", rf"{_NOT}去[了过](?P<x>.+?)(?:出差|旅游)?"),
        ("attended", r"参加[了过](?P<x>.+)"),
        ("bought", r"买了(?P<x>.+)"),
        ("met", r"见[了过](?P<x>.+)"),
        ("works_as", r"(?P<no>不)?是(?:一?[名个位])?(?P<x>.{1,8}[师员生家理者])"),
    ),
)
