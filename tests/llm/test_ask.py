"""The strategies, from a real workspace to the fake server."""

import pickle
import re
from dataclasses import replace

import pytest

from explorer.errors import Cancelled, InputError
from explorer.llm.protocol import TooLongError
from explorer.llm.tokens import count_tokens
from explorer.model.answer import NOT_FOUND, ChatMessage, Conversation, Stopped
from explorer.model.search import Filter
from explorer.query.agent import MOST_STEPS
from explorer.query.inquiry import OFF_TOPIC
from tests.firms import ELSEWHERE
from tests.llm.fake_server import Fail, Say

FOUNDER = "Who founded Orvane Logistics?"


def number_of(request, document):
    return int(re.search(rf"\[(\d+)\] {document}", request.prompt)[1])


def citing(text, document):
    return lambda request: f"{text} [{number_of(request, document)}]."


class Screen:
    """The text as a reader of the events would have it."""

    def __init__(self):
        self.text, self.ever, self.steps = "", "", []

    def __call__(self, event):
        assert pickle.loads(pickle.dumps(event)) == event
        self.text = "" if event.kind == "reset" else self.text + event.text * (event.kind == "text")
        self.ever += event.text * (event.kind == "text")
        self.steps += [event.step] if event.step else []


class TestRag:
    def test_one_request_gives_a_streamed_and_cited_answer(self, assistant, server, llm):
        server.reply(citing("Ingrid Halvorsen founded it in 2009", "orvane.md"))
        answer = assistant.ask(FOUNDER, llm, on_event=(screen := Screen()))
        [citation] = answer.citations
        assert (citation.document, citation.quote) == (
            "orvane.md",
            "Ingrid Halvorsen founded Orvane Logistics in 2009.",
        )
        assert answer.complete and not answer.warnings and screen.text == answer.text
        assert "Ingrid Halvorsen (founded (2009)) Orvane Logistics [" in server.chats[0].prompt
        assert len(server.chats) == answer.usage.requests == 1
        assert pickle.loads(pickle.dumps(answer)) == answer

    @pytest.mark.parametrize("strategy", ["direct", "rag", "adaptive", "agent"])
    def test_the_preview_sends_nothing_and_is_exactly_the_first_request(self, assistant, server, llm, strategy):
        preview = pickle.loads(pickle.dumps(assistant.prepare(FOUNDER, llm, strategy=strategy)))
        assert not server.requests and not preview.remote and 0 < preview.tokens <= preview.budget
        assistant.ask(FOUNDER, llm, strategy=strategy, found=preview.found)
        assert server.chats[0].body == preview.body

    def test_a_path_ties_the_entities_that_the_question_names(self, assistant, server):
        text = assistant.prepare("How is Daniel Mercer tied to Ingrid Halvorsen?", server.connection()).text
        assert re.search(r"Path: Daniel Mercer \(leads\) Tarnwick Holdings \[\d\]; .*acquired.*founded", text)

    @pytest.mark.parametrize("strategy", ["rag", "adaptive", "agent"])
    def test_unticked_and_filtered_text_is_never_sent(self, assistant, firms, server, strategy):
        question = "Who leads Tarnwick Holdings?"
        secret = firms.search("barometers").hits[0].passage.id
        calls = [("search", {"query": "Mercer"}), ("read_passage", {"passage": secret}), ("themes", {})]
        calls += [(tool, {"name": "Tarnwick Holdings"}) for tool in ("entity", "neighbours")]
        calls += [("paths", {"source": "Daniel Mercer", "target": "Orvane Logistics"})]
        for options in ({"unticked": [secret]}, {"within": Filter(paths=("orvane.md", "tarnwick.md"))}):
            server.reply(*[Say(calls=calls)] * (strategy == "agent"))
            assistant.ask(question, server.connection(), strategy=strategy, **options)
            assert "acquired Orvane" in server.chats[-1].prompt
        assert not [chat for chat in server.chats if re.search(r"barometers|Mercer \(?leads", chat.prompt)]

    def test_with_no_evidence_nothing_is_sent(self, assistant, server):
        answer = assistant.ask("Xylophone quasar?", server.connection(), anyway=True)
        assert (answer.text, answer.status, answer.citations, answer.warnings) == (NOT_FOUND, "not_found", (), ())
        assert not assistant.prepare("Xylophone quasar?", server.connection()).messages
        assert not server.requests

    def test_a_question_judged_off_topic_is_told_why_and_can_be_sent_anyway(self, assistant, server):
        answer = assistant.ask(ELSEWHERE, server.connection())
        assert (answer.text, answer.status, answer.sources, answer.warnings) == (
            NOT_FOUND,
            "not_found",
            (),
            (OFF_TOPIC,),
        )
        assert answer.nearest[0].document == "private/mercer.md"
        assert OFF_TOPIC in assistant.prepare(ELSEWHERE, server.connection()).warnings and not server.requests
        server.reply(citing("He collects barometers", "private/mercer.md"))
        answer = assistant.ask(ELSEWHERE, server.connection(), anyway=True)
        assert (answer.citations[0].quote, answer.warnings, answer.nearest) == ("He collects barometers.", (), ())

    def test_the_model_may_find_nothing_too(self, assistant, server):
        server.reply("NOT FOUND.")
        answer = assistant.ask(FOUNDER, server.connection(), on_event=(screen := Screen()))
        assert (answer.status, answer.warnings, screen.ever) == ("not_found", (), NOT_FOUND)

    def test_a_cut_off_answer_is_marked_and_still_checked(self, assistant, server):
        server.reply(Say("It was founded in 1987 [1] [9] by", finish="length"))
        answer = assistant.ask(FOUNDER, server.connection())
        assert not answer.complete and len(answer.citations) == 1
        assert all(map(str.__contains__, answer.warnings, ["cut off", "[9]", "1987"])) and len(answer.warnings) == 3

    def test_reasoning_with_only_a_closing_tag_leaves_the_answer(self, assistant, server):
        server.reply("Let me see [8].</think>Halvorsen [1].")
        answer = assistant.ask(FOUNDER, server.connection("openai"), on_event=(screen := Screen()))
        assert (answer.reasoning, answer.text, answer.warnings) == ("Let me see [8].", "Halvorsen [1].", ())
        assert screen.text == answer.text

    def test_stop_keeps_what_had_come(self, assistant, server):
        screen = Screen()

        def stop(event):
            screen(event)
            if event.kind == "waiting" and "and" in screen.text:
                raise Cancelled

        server.reply(Say("Halvorsen [1] and", hang=True))
        with pytest.raises(Stopped) as raised:
            assistant.ask(FOUNDER, server.connection(), on_event=stop)
        answer = pickle.loads(pickle.dumps(raised.value)).answer
        assert (answer.status, answer.text, len(answer.citations)) == ("stopped", "Halvorsen [1] and", 1)

    def test_a_request_found_too_long_is_sent_shorter(self, assistant, firms, server):
        found = firms.search(FOUNDER)
        hits = [replace(hit, passage=replace(hit.passage, text=hit.passage.text * 12)) for hit in found.hits]
        found = replace(found, hits=tuple(hits))
        server.reply(Fail(400, "the input length exceeds the context length"), "Halvorsen [1].")
        answer = assistant.ask(FOUNDER, server.connection(), found=found)
        assert len(server.chats[1].prompt) < len(server.chats[0].prompt)
        assert answer.complete and answer.left_out and "Left out" in answer.warnings[-1]
        server.default = Fail(413)
        with pytest.raises(TooLongError):
            assistant.ask(FOUNDER, server.connection(), found=found)

    def test_a_follow_up_is_searched_by_its_own_query(self, assistant, server):
        earlier = Conversation(
            (ChatMessage("user", "Hi"), ChatMessage("assistant", "Hello")), query="Mercer barometers"
        )
        assistant.ask("And his hobby?", server.connection(), conversation=earlier)
        *_, user, assistant_turn, last = server.chats[0].body["messages"]
        assert (user["content"], assistant_turn["content"]) == ("Hi", "Hello")
        assert "collects barometers" in last["content"] and last["content"].endswith("And his hobby?")

    def test_direct_sends_no_document(self, assistant, server):
        answer = assistant.ask(FOUNDER, server.connection(), strategy="direct")
        assert "Halvorsen" not in server.chats[0].prompt and (answer.text, answer.warnings) == ("OK", ())

    @pytest.mark.parametrize(("question", "strategy"), [(" ", "rag"), (FOUNDER, "magic")])
    def test_bad_input(self, assistant, server, question, strategy):
        with pytest.raises(InputError):
            assistant.ask(question, server.connection(), strategy=strategy)


class TestAdaptive:
    def ask(self, assistant, server, question, *replies):
        server.reply(*replies)
        answer = assistant.ask(question, server.connection(), strategy="adaptive", on_event=(screen := Screen()))
        assert screen.ever == answer.text and tuple(screen.steps) == answer.trace
        return answer

    def test_small_talk_reads_no_document(self, assistant, server):
        answer = self.ask(assistant, server, "Thanks!", {"route": "small_talk", "queries": []}, "Welcome.")
        assert (answer.text, answer.sources, answer.warnings) == ("Welcome.", (), ())

    def test_it_rewrites_grades_and_searches_for_what_is_missing(self, assistant, server):
        answer = self.ask(
            assistant,
            server,
            "Hobby of the buyer's boss?",
            {"route": "multi_step", "queries": ["acquired Orvane Logistics"]},
            lambda request: {"relevant": [number_of(request, "tarnwick.md"), 99], "next_query": "Mercer collects"},
            lambda request: {"relevant": [number_of(request, "private/mercer.md")], "next_query": ""},
            citing("He collects barometers", "private/mercer.md"),
        )
        actions = [step.action for step in answer.trace]
        assert actions == ["route", "rewrite", "search", "search", "grade", "retry", "search", "grade"]
        assert [source.quote.document for source in answer.sources] == ["tarnwick.md", "private/mercer.md"]
        assert answer.citations[0].quote == "He collects barometers." and answer.usage.requests == 4

    def test_retries_end_and_nothing_relevant_is_not_found(self, assistant, server):
        server.default = lambda request: {"relevant": [], "next_query": f"Orvane {len(server.chats)}"}
        answer = self.ask(assistant, server, FOUNDER, {"route": "simple", "queries": []})
        assert (answer.status, len(server.chats)) == ("not_found", 3)

    def test_the_model_s_grades_outrank_the_off_topic_estimate(self, assistant, server):
        plan = {"route": "simple", "queries": []}
        assert self.ask(assistant, server, ELSEWHERE, plan, {"relevant": [1], "next_query": ""}, "Yes [1].").citations
        assert self.ask(assistant, server, ELSEWHERE, plan, {"relevant": [], "next_query": ""}).warnings == ()
        ungraded = self.ask(assistant, server, ELSEWHERE, plan, "Er")
        assert ungraded.status == "not_found" and OFF_TOPIC in ungraded.warnings

    def test_a_whole_folder_question_reads_the_themes(self, assistant, server):
        self.ask(assistant, server, "Gist?", {"route": "whole_folder", "queries": []}, "Freight [1].")
        assert "Theme: " in server.chats[1].prompt and "<source>" in server.chats[1].prompt

    def test_a_model_that_cannot_plan_still_answers(self, assistant, server):
        answer = self.ask(assistant, server, FOUNDER, {"route": ["?"]}, "Er", citing("Halvorsen", "orvane.md"))
        assert answer.citations and len(answer.warnings) == 2


class TestAgent:
    def test_native_calls_lead_to_a_cited_answer_with_a_trace(self, assistant, server, llm):
        server.reply(
            Say("First the buyer.", calls=[("neighbours", {"name": "Orvane Logistics"})]),
            Say(calls=[("entity", {"name": "Mercer"})]),
            lambda request: Say(
                calls=[("read_passage", {"passage": re.findall(r"passage (\w{8,})", request.prompt)[0]})]
            ),
            citing("He collects barometers", "private/mercer.md"),
        )
        answer = assistant.ask("Hobby of the buyer's boss?", llm, strategy="agent", on_event=(screen := Screen()))
        assert [step.action for step in answer.trace] == ["neighbours", "entity", "read_passage"]
        assert answer.trace[0].thought == "First the buyer." and "(acquired (2018))" in answer.trace[0].observation
        assert not [step for step in answer.trace if step.observation.startswith("Error")]
        assert answer.citations[0].quote == "He collects barometers." and not answer.warnings
        assert screen.text == answer.text and tuple(screen.steps) == answer.trace

    def test_a_model_without_tools_is_prompted_instead(self, assistant, server):
        server.reply(
            Fail(400, "tiny does not support tools"),
            '```json\n{"thought": "Look", "tool": "search", "arguments": {"query": "founded Orvane"}}\n```',
            lambda request: {"answer": citing("Halvorsen", "orvane.md")(request)},
        )
        answer = assistant.ask(FOUNDER, server.connection(), strategy="agent", on_event=(screen := Screen()))
        assert "tools" not in server.chats[1].body and "search(query, limit?, anyway?)" in server.chats[1].prompt
        assert answer.citations[0].document == "orvane.md" and screen.ever == answer.text

    def test_bad_calls_are_explained_to_the_model(self, assistant, server):
        good = ("search", {"query": "Orvane"})
        calls = [
            ("delete", {}),
            ("search", "{oops"),
            ("search", {"limit": 99}),
            ("entity", {"name": "Zzz"}),
            good,
            good,
        ]
        server.reply(Say(calls=calls), "Halvorsen [1].")
        answer = assistant.ask(FOUNDER, server.connection("openai"), strategy="agent")
        expected = ["no tool delete", "JSON object", "query: Field required", "No entity", "<source>", "already"]
        assert all(words in step.observation for words, step in zip(expected, answer.trace, strict=True))

    @pytest.mark.parametrize("context_length", [8192, 1800])
    def test_steps_are_capped_and_every_request_fits(self, assistant, server, context_length):
        def endless(request):
            call = ("search", {"query": "Orvane Tarnwick Mercer", "limit": len(server.chats)})
            return Say(calls=[call]) if "tools" in request.body else citing("Halvorsen", "orvane.md")(request)

        server.default, llm = endless, server.connection(context_length=context_length)
        answer = assistant.ask(FOUNDER, llm, strategy="agent")
        assert answer.trace[-1].action == "limit" and len(server.chats) <= MOST_STEPS + 1
        assert answer.citations[0].document == "orvane.md" and "steps" in answer.warnings[0]
        assert max(count_tokens(chat.prompt) for chat in server.chats) < llm.prompt_tokens

    def test_an_answer_from_no_source_is_not_accepted(self, assistant, server):
        server.default = "It was Napoleon."
        server.reply(Say(calls=[("search", {"query": ELSEWHERE})]))
        answer = assistant.ask(ELSEWHERE, server.connection(), strategy="agent", on_event=(screen := Screen()))
        assert answer.status == "not_found" and screen.text == NOT_FOUND and OFF_TOPIC in answer.warnings
        assert "anyway=true" in answer.trace[0].observation


@pytest.mark.parametrize(
    "within", [Filter(paths=("new.md",)), Filter(tags=("#Open",)), Filter(since="2020-01-01")], ids=str
)
def test_a_passage_outside_the_filter_is_not_given_by_its_id(workspace, write_folder, within):
    files = {
        "old.md": "---\ndate: 2010-05-01\n---\nThe barometers were sold.\n",
        "new.md": "---\ndate: 2024-05-01\ntags: [open]\n---\nThe barometers were bought back.\n",
    }
    workspace.ingest(write_folder(files), vectors=False)
    ids = [hit.passage.id for hit in workspace.search("barometers", mode="keyword").hits]
    assert len(workspace.assistant.library().passages(ids)) == 2
    assert [passage.document for passage in workspace.assistant.library(within).passages(ids).values()] == ["new.md"]
