"""The adaptive strategy: route the question, rewrite it, grade what is found, and search again for what is missing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from explorer.errors import InputError
from explorer.llm.protocol import STRING, Json, array_of, object_of
from explorer.llm.quoting import DATA_RULE
from explorer.llm.reply_text import json_in
from explorer.messages import Message
from explorer.model.answer import Answer, Step
from explorer.model.search import SearchResult
from explorer.query.inquiry import Inquiry, says_no_answer
from explorer.query.library import Material, merged, search_material, theme_material

if TYPE_CHECKING:
    from explorer.query.web import WebSearch

MOST_QUERIES = 3
ROUNDS = {"simple": 2, "multi_step": 3, "web": 1}
ROUTES = {
    "small_talk": "a greeting, thanks, or talk about this conversation, which needs no document",
    "simple": "one search can find the answer",
    "multi_step": "it takes several facts, a comparison, or one fact to find the next",
    "whole_folder": "it asks what the documents are about, taken together",
    "web": "it asks for the web, or for what no folder can hold, such as today's news",
}

_ROUTE = f"""You plan how to answer the user's last message from a folder of documents. Do not answer it.
Reply with JSON alone: {{"route": "...", "queries": ["..."]}}
The routes:
ROUTES
The queries are searches in the language of the message: one if simple, up to {MOST_QUERIES} if multi_step. \
Each must stand alone, with names in place of pronouns.
{DATA_RULE}"""
GRADE = f"""Judge the numbered sources. Do not answer the question.
Reply with JSON alone: {{"relevant": [numbers], "next_query": "..."}}
"relevant" lists the sources that give the answer, a part of it, or a step towards it. If they are not enough, \
"next_query" is a new search for what is missing, using names learnt from them; otherwise it is empty.
{DATA_RULE}"""
GRADE_SCHEMA = object_of(relevant=array_of({"type": "integer"}), next_query=STRING)
SMALL_TALK = (
    "You help the user explore a folder of documents. Reply briefly, in the user's language. "
    f"You have not read the documents for this reply, so say nothing about what they hold.\n{DATA_RULE}"
)


def routing(inquiry: Inquiry) -> tuple[str, Json]:
    """The instructions and the schema of the first request."""
    routes = _routes(inquiry)
    schema = object_of(route=STRING | {"enum": routes}, queries=array_of(STRING) | {"maxItems": MOST_QUERIES})
    return _ROUTE.replace("ROUTES", "\n".join(f"- {route}: {ROUTES[route]}" for route in routes)), schema


def answer(inquiry: Inquiry) -> Answer:
    route, planned = _route(inquiry)
    if route == "small_talk":
        return inquiry.answer_freely(SMALL_TALK)
    if route == "whole_folder":
        themes = theme_material(inquiry.library)
        inquiry.step(Step("themes", observation="\n".join(themes.notes)))
        return inquiry.answer_from(merged([themes, inquiry.material(_search(inquiry, ""))]))

    # The user's own words are always searched for too: a rewrite can lose a name.
    queries = ["", *(query for query in planned if query != inquiry.question)]
    tried = {inquiry.question, *queries}
    kept = Material()
    for rounds_left in reversed(range(ROUNDS[route])):
        kept, missing = _grade(inquiry, kept, [_search(inquiry, query) for query in queries])
        if not rounds_left or not missing or missing in tried:
            break
        inquiry.step(Step("retry", missing))
        queries = [missing]
        tried.add(missing)
    if not inquiry.web:
        return inquiry.answer_from(kept)
    # The folder comes first. If it has the answer, nothing goes to the web.
    if is_tried := route != "web" and bool(kept.passages):
        reply = inquiry.send_fitted(lambda: inquiry.evidence(kept))
        if not says_no_answer(reply):
            return inquiry.checked(reply)
    queries = list(filter(None, [*planned, missing])) or [inquiry.conversation.query or inquiry.question]
    found = merged([_search_web(inquiry, inquiry.web, query) for query in dict.fromkeys(queries)])
    return inquiry.not_found() if is_tried and not found.passages else inquiry.answer_from(merged([kept, found]))


def _search_web(inquiry: Inquiry, web: "WebSearch", query: str) -> Material:
    try:
        found = web.search(query)
    except InputError as error:
        inquiry.step(Step("web_search", web.worded(query), str(error)))
        return Material()
    addresses = "\n".join(outside.url for outside in found.outside.values())
    inquiry.step(Step("web_search", web.worded(query), addresses or Message("Nothing found.")))
    return found


def _routes(inquiry: Inquiry) -> list[str]:
    return [route for route in ROUTES if route != "web" or inquiry.web]


def _route(inquiry: Inquiry) -> tuple[str, list[str]]:
    instructions, schema = routing(inquiry)
    reply = inquiry.send_fitted(lambda: inquiry.compose(instructions), schema)
    plan = json_in(reply.text) or {}
    if (route := plan.get("route")) not in _routes(inquiry):
        inquiry.warnings.append(
            Message("The model's plan could not be read, so the question was taken as a simple one.")
        )
        route = "simple"
    inquiry.step(Step("route", str(route), reply.fault or reply.text, reply.reasoning))
    queries = [query.strip() for query in _listed(plan.get("queries")) if isinstance(query, str) and query.strip()]
    queries = list(dict.fromkeys(queries))[:MOST_QUERIES] if route in ROUNDS else []
    if queries:
        inquiry.step(Step("rewrite", "; ".join(queries)))
    return str(route), queries


def _search(inquiry: Inquiry, query: str) -> SearchResult:
    found = inquiry.search(query)
    documents = ", ".join(dict.fromkeys(hit.passage.document for hit in found.hits))
    inquiry.step(Step("search", found.question, documents or Message("Nothing found.")))
    return found


def _grade(inquiry: Inquiry, kept: Material, fresh: Sequence[SearchResult]) -> tuple[Material, str]:
    """What is worth keeping of both, and a query for what is still missing.

    The model also grades hits that the search judged off-topic. That estimate counts only if the model fails.
    """
    candidates = merged([kept, *(search_material(inquiry.library, found) for found in fresh)])
    reply = inquiry.send_fitted(lambda: inquiry.compose(GRADE, candidates), GRADE_SCHEMA)
    verdict = json_in(reply.text) or {}
    if not isinstance(verdict.get("relevant"), list):
        inquiry.warnings.append(Message("The model's grades could not be read, so every passage was kept."))
        inquiry.step(Step("grade", "unreadable", reply.fault or reply.text, reply.reasoning))
        return merged([kept, *map(inquiry.material, fresh)]), ""
    numbers = {str(number).strip("[]") for number in verdict["relevant"]}
    graded = inquiry.context.sources
    chosen = [source.quote.passage for source in graded if str(source.number) in numbers]
    inquiry.step(
        Step(
            "grade", Message("{kept} of {count} kept", kept=len(chosen), count=len(graded)), reply.text, reply.reasoning
        )
    )
    ids = list(dict.fromkeys([*(passage.id for passage in kept.passages), *chosen]))
    passages = inquiry.library.passages(ids)
    chains = (
        chain
        for chain in candidates.chains
        if any(quote.passage in passages for fact in chain for quote in fact.quotes)
    )
    missing = verdict.get("next_query")
    return (
        Material(tuple(passages[key] for key in ids if key in passages), tuple(chains)),
        missing.strip() if isinstance(missing, str) else "",
    )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
