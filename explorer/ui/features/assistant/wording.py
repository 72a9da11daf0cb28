"""Words for what the workspace reports: its names for things in the window's language."""

from explorer.model.answer import Answer, LeftOut, Preview, Usage, room_warning
from explorer.model.chat import UserFact
from explorer.ui.locale import number, tr, trn
from explorer.ui.locale.messages import localised


def provider_names() -> dict[str, str]:
    return {"ollama": "Ollama", "openai": tr("OpenAI-compatible"), "gigachat": "GigaChat"}


def strategies() -> dict[str, tuple[str, str]]:
    """Each one's name, and what it does."""
    return {
        "rag": (tr("One search"), tr("One request, with the best passages and the graph's facts behind them.")),
        "adaptive": (tr("Adaptive"), tr("Rewrites the question, grades the passages and searches again if need be.")),
        "agent": (tr("Agent"), tr("The model searches and walks the graph by itself, step by step.")),
        "debate": (tr("Debate"), tr("Two sides argue for and against your claim, and a judge sums up.")),
        "direct": (tr("No search"), tr("The model answers from what it knows, so nothing can be checked.")),
    }


def memories() -> dict[str, tuple[str, str]]:
    return {
        "buffer-summary": (tr("Recent + summary"), tr("Recent turns whole, and older ones summarised.")),
        "buffer": (tr("Recent turns"), tr("The last turns, as many as fit.")),
        "summary": (tr("Summary"), tr("A running summary, which costs one more request for each answer.")),
        "vector": (tr("Similar turns"), tr("The earlier turns that are nearest in meaning to the question.")),
        "graph": (tr("Facts about me"), tr("What you say of yourself. Use strengthens a fact, and disuse fades it.")),
        "episodic": (tr("Traits and events"), tr("What you say of yourself. Traits last, while events fade.")),
        "reflective": (
            tr("Reflective"),
            tr("The model keeps what is worth it, and tidies up. You can undo each change."),
        ),
    }


def status_title(status: str) -> str:
    return {
        "cut_off": tr("Incomplete: cut off"),
        "refused": tr("The model refused"),
        "empty": tr("No answer"),
        "interrupted": tr("Incomplete: broken off"),
        "stopped": tr("Incomplete: stopped"),
    }[status]


def step_title(action: str) -> str:
    if name := action.partition("tool: ")[2]:
        return tr("Outside tool {name}", name=name)
    titles = {
        "route": tr("Sorted the question"),
        "rewrite": tr("Rewrote the query"),
        "search": tr("Searched"),
        "search_for": tr("The side for it searched"),
        "search_against": tr("The side against it searched"),
        "web_search": tr("Searched the web"),
        "grade": tr("Graded the passages"),
        "retry": tr("Tried again"),
        "limit": tr("Reached a limit"),
        "find": tr("Listed every match"),
        "entity": tr("Looked up an entity"),
        "neighbours": tr("Read its relations"),
        "paths": tr("Looked for paths"),
        "themes": tr("Read the themes"),
        "read_function": tr("Read a function"),
        "callers": tr("Listed its callers"),
        "read_passage": tr("Read a passage"),
    }
    return titles.get(action, action.replace("_", " "))


def usage_words(usage: Usage) -> str:
    counts = tr(
        "Tokens: {sent} in, {got} out",
        sent=_about(usage.prompt_tokens, usage),
        got=_about(usage.completion_tokens, usage),
    )
    return f"{counts} · {trn('{n} request', '{n} requests', usage.requests)}" if usage.requests > 1 else counts


def left_out_words(left: LeftOut) -> str:
    reasons = {"unticked": tr("unticked"), "no room": tr("no room"), "shortened": tr("shortened")}
    return f"{localised(left.label)} — {reasons[left.reason]}"


def warning_words(warning: str, of: Answer | Preview) -> str:
    """The window lists what was left out in a place of its own."""
    return (
        tr("Not everything fitted the model's window.") if warning == room_warning(of.left_out) else localised(warning)
    )


def _about(count: int, usage: Usage) -> str:
    return "≈" * usage.estimated + number(count)


def relation_of(fact: UserFact) -> str:
    words = {
        "named": tr("name"),
        "works_at": tr("employer"),
        "worked_at": tr("past employer"),
        "works_as": tr("job"),
        "works_on": tr("project"),
        "lives_in": tr("home"),
        "comes_from": tr("origin"),
        "studies_at": tr("place of study"),
        "learns": tr("learning"),
        "speaks": tr("language"),
        "uses": tr("tool"),
        "likes": tr("liking"),
        "interested_in": tr("interest"),
        "met": tr("meeting"),
        "attended": tr("event attended"),
        "bought": tr("purchase"),
        "visited": tr("past trip"),
        "will_visit": tr("planned trip"),
        "wish": tr("wish"),
        "background": tr("background"),
        "task": tr("task in hand"),
    }.get(fact.relation, fact.relation.replace("_", " "))
    return tr("{relation}: not", relation=words) if fact.negated else words
