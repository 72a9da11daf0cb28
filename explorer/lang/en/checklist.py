"""English words of checklists, and the headers that test management tools export."""

from explorer.lang.checklist_words import ChecklistWords

_CASE = r"(?:test ?cases?|tests?|cases?|tc|checks?|check ?list)"
_OF_A_STEP = r"(?:(?:test script )?(?:step by step|plain text|bdd) |steps? |test )?"
_GROUP = (
    r"(?:sub ?)?(?:categor(?:y|ies)|sections?|modules?|features?|components?|areas?|groups?|functionality|functions?"
    r"|pages?|screens?|blocks?|epic|story|topic|form|endpoint|flow|(?:business )?process)"
)

CHECKLIST = ChecklistWords(
    labels={
        "set_id": r"(?:suite|section) id",
        "parent_id": r"(?:suite|section) parent id|parent (?:suite|section) id",
        "id": rf"(?:(?:{_CASE}|(?:test )?scenario|ts|issue|allure|v2|work item|item) ?)?(?:id|key|no|num|number|#)"
        r"|s[lr]? ?(?:no|n|#)|serial (?:no|number)|n|nr|identifier",
        "article": r"articles?",
        "layer": r"(?:test )?layers?",
        "set": r"(?:test |parent |sub ?)?(?:sets?|suites?)(?: name| title)?",
        "path": r"section hierarchy|folders?(?: path| name)?|(?:area |test repository |suite )path|hierarchy",
        "group": rf"(?:test |functional )?{_GROUP}(?: name| title| under test)?",
        "test": rf"{_CASE}(?: (?:name|title|items?|points?))?|what to (?:test|check|verify)"
        r"|verifications?|validations?|checkpoints?|test (?:conditions?|ideas?)|name of (?:the )?test(?: case)?",
        "title": rf"title|name|(?:{_CASE} )?summary|items?|tasks?|headline|subject",
        "scenario": r"(?:test )?(?:case )?scenarios?(?: name| title| description)?|use case",
        "description": rf"(?:{_CASE} |short |brief )?(?:description|objectives?|purpose|goal|details)"
        r"|(?:acceptance )?criteria|questions?|description of (?:the )?test(?: case)?",
        "preconditions": r"(?:test )?pre ?(?:conditions?|requisites?|requirements?|steps)|set ?up",
        "expected": rf"{_OF_A_STEP}(?:expected(?: (?:results?|outcomes?|outputs?|behaviou?r|response))?|expectations?)"
        r"|steps? results?|er|exp results?|what should happen|(?:pass|success) criteria",
        "data": rf"{_OF_A_STEP}(?:(?:test )?data|inputs?(?: data| values?)?)|parameters",
        "steps": r"(?:test (?:case )?)?(?:execution |reproduc\w+ )?steps?(?: (?:to \w+|steps?|actions?|details"
        r"|description))?|(?:test )?(?:actions?|procedure|script)|test script (?:step by step step|plain text|bdd)"
        r"|how to (?:test|check|perform|verify|reproduce)|instructions?|str",
        "actual": r"actual(?: (?:results?|outcomes?|outputs?|behaviou?r))?",
        "status": r"(?:test |execution |run |final |last )?(?:status|results?|outcome|verdict)|state"
        r"|pass(?:ed)? fail(?:ed)?(?: \w+){0,3}|done|checked",
        "priority": r"(?:test |case )?(?:priority|severity|importance)|prio",
        "type": r"(?:test(?:ing)? |(?:test )?case |check )?(?:type|kind)|type of test(?:ing)?|behaviou?r"
        r"|positive negative",
        "sort": rf"(?:positive|negative|boundary|edge)(?: (?:{_CASE}|scenarios?))?",
        "tags": r"tags?|labels?|keywords",
        "bug": r"(?:linked |related )?(?:bugs?|defects?|issues?|tickets?|jira)"
        r"(?: (?:ids?|no|#|links?|reports?|number|ticket))?|link to (?:the )?(?:bug|defect)(?: report)?",
        "requirement": r"(?:linked |related )?(?:requirements?|req|references?|refs?|user story)(?: (?:ids?|no|#))?"
        r"|coverage(?: issues)?|story id",
        "count": r"total(?: \w+){0,3}|(?:number|no|#) of [\w ]+|count|percent(?:age)?|pass rate",
        "environment": r"(?:test )?environments?|browsers?|os|devices?|platforms?|build|version",
        "other": r"comments?|notes?|remarks?|author|owner|tester|assignee|assigned to|post ?conditions?|date"
        r"|(?:created|updated|executed|tested|reviewed|designed)(?: (?:by|on|at|date))?|attachments?|screenshots?"
        r"|(?:creation|execution) date|automat\w+(?: type| status)?|estimate\w*(?: time)?|duration|template"
        r"|step (?:no|#|number|id)|project(?: name)?|test level|(?:user )?role|post ?requisites?|tear ?down",
    },
    statuses={
        "passed": r"pass(?:ed)?|(?:white|heavy) check mark|ballot box with check|green circle"
        r"|ok|success(?:ful)?|done|yes|true",
        "failed": r"fail(?:ed|ure)?|red circle|nok|not ok|broken|error|bug",
        "blocked": r"block(?:ed)?|no entry(?: sign)?",
        "skipped": r"skip(?:ped)?|not applicable|n a",
        "untested": r"untested|not (?:run|tested|executed|started)|unexecuted|no run|to ?do|pending|false",
    },
    nothing=r"none|unknown|undefined|not (?:set|applicable)|null|n a|na|other|master",
    case=r"test ?case|test|case|tc|scenario",
    untitled=r"(?:test ?)?(?:cases?|scenarios?|suite)|tests?|check ?lists?|worksheet|export|data",
    aside=r"(?:table of )?contents|toc|legend|cover(?: page| sheet)?|(?:test )?environments?|pre ?conditions?"
    r"|pre ?requisites?|test (?:data|summary|report|metrics|plan)|(?:revision|version|change) history|changelog"
    r"|glossary|(?:requirements? )?traceability matrix|(?:test )?(?:environment|data) (?:set ?up|preparation)",
    prose=r"(?:additional |general |test(?:ing)? )?(?:notes?|tips)|known (?:issues|limitations)|sign off|approvals?"
    r"|(?:test(?:ing)? )?tools(?: used)?|tech stack|overview|introduction|(?:in |out of |test )?scope|purpose"
    r"|(?:test )?objectives?|references|authors?|conclusions?|recommendations|risks|assumptions|summary"
    r"|(?:entry|exit|success|pass fail) criteria|(?:test )?set ?up|how to (?:run|use)(?: \w+){0,2}"
    r"|running (?:the )?tests|next steps|troubleshooting|before you (?:start|begin)|test accounts",
    bugs=r"(?:known |found )?(?:bugs?|defects?)(?: reports?| log| list| found)?|issues found",
    inner=r"sub",
    first_action=r"open|go|navigate|launch|visit|start|browse",
    action=r"click|press|tap|enter|type|input|fill|select|choose|submit|scroll|wait|log|login|sign|upload|leave|observe",
    total=r"(?:grand )?totals?(?: tests| test cases)?",
    gherkin={
        "feature": r"feature|business need|ability",
        "rule": r"rule",
        "background": r"background",
        "scenario": r"scenario(?: outline| template)?|example",
        "examples": r"examples|scenarios",
        "given": r"given",
        "when": r"when",
        "then": r"then",
    },
)
