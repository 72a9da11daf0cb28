"""Chinese words of checklists, in both scripts."""

from explorer.lang.checklist_words import ChecklistWords

_TEST = "(?:测试|測試)"

CHECKLIST = ChecklistWords(
    labels={
        "id": rf"(?:{_TEST}?用例)? ?(?:编号|編號|id)|序号|序號",
        "article": "文章|条目|條目",
        "layer": "测试层级?|层[级次]?|層級?|分层",
        "set": f"{_TEST}?(?:集|套件)|集合|用例集|分?组",
        "path": "(?:所属)?(?:目录|目錄)",
        "group": "(?:所属|功能|子|[一二三]级)?(?:模块|模組)|功能点?|分类|类别|页面",
        "test": f"{_TEST}|{_TEST}?用例(?:名称|名稱|标题|標題)?|测试[项点]|检查[项点]",
        "title": "标题|標題|名称|名稱",
        "scenario": f"{_TEST}?(?:场景|場景)",
        "description": f"(?:用例|{_TEST})?(?:描述|目的|内容)",
        "preconditions": "(?:前置|前提|预置)(?:条件|條件)",
        "expected": "(?:预期|預期|期望)(?:结果|結果)?",
        "data": f"(?:{_TEST}|输入)(?:数据|資料)",
        "steps": f"(?:{_TEST}|操作|执行|用例)?(?:步骤|步驟)(?:描述)?",
        "actual": "实际结果|實際結果",
        "status": f"(?:{_TEST}|执行|用例)?(?:结果|結果|状态|狀態)|是否通过",
        "priority": "优先级|優先級|用例等级|重要程度",
        "type": f"(?:{_TEST}|用例)?(?:类型|類型)",
        "sort": "(?:正向|反向|正常|异常)(?:用例|场景)?",
        "tags": "标签|標籤|关键词",
        "bug": "缺陷(?:编号)?",
        "requirement": "(?:相关)?需求(?:编号)?",
        "count": "总数|用例数|数量|通过率",
        "environment": f"{_TEST}?(?:环境|環境)|浏览器|版本",
        "other": "备注|備註|作者|(?:创建|执行|负责|测试)人|日期",
    },
    statuses={
        "passed": "通[过過]|成功",
        "failed": "失[败敗]|[不未]通[过過]",
        "blocked": "阻塞",
        "skipped": "跳[过過]",
        "untested": "未(?:执行|執行|测试|測試)",
    },
    nothing="无|無",
    case=f"{_TEST}?用例",
    untitled=f"{_TEST}?用例",
    aside="目录|封面|图例|测试(?:环境|数据|报告)|修订记录",
    bugs="缺陷(?:列表|报告)",
    inner="子",
    total="合计|总计",
    gherkin={
        "feature": "功能",
        "rule": "规则",
        "background": "背景",
        "scenario": "(?:场景|場景|剧本|劇本)(?:大纲|大綱)?",
        "examples": "例子",
        "given": "假如|假设|假定",
        "when": "当|當",
        "then": "那么|那麼",
    },
)
