"""Words for what the workspace reports: its names for things, and its English sentences in the window's language."""

import re
from functools import cache

from explorer.model.answer import LeftOut, Usage
from explorer.ui.i18n import catalogue, language, number, tr, trn


def provider_names() -> dict[str, str]:
    return {"ollama": "Ollama", "openai": tr("OpenAI-compatible"), "gigachat": "GigaChat"}


def strategies() -> dict[str, tuple[str, str]]:
    """Each one's name, and what it does."""
    return {
        "rag": (tr("One search"), tr("One request, with the best passages and the graph's facts behind them.")),
        "adaptive": (tr("Adaptive"), tr("Rewrites the question, grades the passages and searches again if need be.")),
        "agent": (tr("Agent"), tr("The model searches and walks the graph by itself, step by step.")),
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
    titles = {
        "route": tr("Sorted the question"),
        "rewrite": tr("Rewrote the query"),
        "search": tr("Searched"),
        "grade": tr("Graded the passages"),
        "retry": tr("Tried again"),
        "limit": tr("Reached a limit"),
        "entity": tr("Looked up an entity"),
        "neighbours": tr("Read its relations"),
        "paths": tr("Looked for paths"),
        "themes": tr("Read the themes"),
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


def is_about_room(warning: str) -> bool:
    """That warning lists what was left out, which the window shows in a place of its own."""
    return warning.startswith("Left out to fit")


def warning_words(warning: str) -> str:
    return tr("Not everything fitted the model's window.") if is_about_room(warning) else localised(warning)


def localised(message: str) -> str:
    """The sentences of a message that are known, translated. The others stay as they are."""
    for pattern, template in _translations(language()):
        message = pattern.sub(lambda found, template=template: template.format(**found.groupdict()), message)  # type: ignore[misc]
    return message


def _about(count: int, usage: Usage) -> str:
    return "≈" * usage.estimated + number(count)


@cache
def _translations(code: str) -> list[tuple[re.Pattern[str], str]]:
    english = {words: key for key, words in catalogue(code).items() if isinstance(words, str)}
    return [(_pattern(english[template]), template) for template in workspace_sentences() if template in english]


def _pattern(template: str) -> re.Pattern[str]:
    pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(template))
    return re.compile(pattern + (r"(?=\s|$)" if template.endswith(".") else "$" if template.endswith("}") else ""))


def workspace_sentences() -> list[str]:
    """Each key is worded exactly as the workspace words it."""
    return [
        tr("Not found in the documents."),
        tr("The answer was stopped and is incomplete."),
        tr("The reply was cut off at the output length of {count} tokens and is incomplete."),
        tr("The reply was cut off: reasoning used up the output length of {count} tokens."),
        tr("Raise it, or switch thinking off."),
        tr("The model or its content filter refused to answer."),
        tr("The model gave an empty reply."),
        tr("The reply broke off and is incomplete."),
        tr("The chat's summary was not updated."),
        tr("The workspace has no vectors yet: ingest it with vectors to search by meaning."),
        tr("Vectors were not used."),
        tr("The answer cites [{number}], which is not among its sources."),
        tr("The answer cites no source, so it cannot be checked against the documents."),
        tr("These figures are not in the sources: {figures}."),
        tr("This quotation is not in the sources:"),
        tr("This quotation is not in the source that it cites, but in [{number}]:"),
        tr("The server found the request too long, so a shorter one was sent."),
        tr("This is the first request. Later ones carry the passages that are found on the way."),
        tr("There is no evidence to send, so no request is made and the answer is: not found."),
        tr("No passage fits the model's window. Raise the context length, or use a larger model."),
        tr("The question does not fit the model's window. Shorten it, or raise the context length."),
        tr("The output length leaves no room for a question: lower it or raise the context length."),
        tr("A server's address looks like http://127.0.0.1:11434 or https://example.com/v1."),
        tr("A server's address must hold no password and no query. Give the key separately."),
        tr("The key should be in the variable {name}, which is not set."),
        tr("The key holds characters that no key has. Copy it again."),
        tr("The system keyring is not available, so the key was not saved."),
        tr("Put it in an environment variable, and give the connection that variable's name."),
        tr("The server answers. Choose a model: it has {count}."),
        tr("Answered in {seconds} s."),
        tr("Cannot connect to the LLM server at {address}."),
        tr("Is Ollama running?"),
        tr("Check the address and the network."),
        tr("The server at {address} did not answer in time: it timed out."),
        tr("The server at {address} refused access ({status}). Check the connection's key."),
        tr("The server at {address} has no such model or path (404). Check the address and the model's name"),
        tr("The server at {address} failed"),
        tr("It said:"),
        tr("Trying again."),
        tr("What was refined is kept: run it again to go on."),
    ]
