import csv
import json
import re

import openpyxl
import pytest

from explorer import Workspace
from explorer.errors import Cancelled, InputError, ModelError
from explorer.model.evaluation import Question, QuestionSet
from explorer.settings import samples_folder
from explorer.workspace.evaluations import SELF_JUDGED
from tests.evaluation.models import capable
from tests.llm.fake_server import Fail, Say
from tests.llm.real_servers import real_ollama  # noqa: F401


def values(result):
    return {name: score.value for name, score in result.scores.items()}


def test_recall_is_that_of_plain_searches(samples):
    questions = samples.evaluations.read_questions(samples_folder() / "questions.jsonl")
    card = samples.evaluations.finish(samples.evaluations.start(questions).id)
    assert [result.setup for result in card.retrieval] == ["keyword", "vector", "graph", "hybrid"]
    for result in card.retrieval:
        total = 0
        for each in questions.questions:
            hits = samples.search(each.question, mode=result.setup, k=20).hits
            files = list(dict.fromkeys(hit.passage.document.split("/")[-1] for hit in hits))
            total += len(set(files[:2]) & set(each.documents)) / len(each.documents)
        assert result.scores["recall@2"].value == pytest.approx(total / len(questions.questions))


def test_a_failed_search_opens_with_its_passages_also_in_a_copy(firms, questions, tmp_path):
    run = firms.evaluations.start(questions, modes=["keyword"])
    card = firms.evaluations.finish(run.id)
    assert card.retrieval[0].scores["recall@1"].value == 0.75
    assert card.failures == ((2, "keyword", "Who collects barometers?", "missed"),)
    firms.copy_to(tmp_path / "copy.graph")
    with Workspace(tmp_path / "copy.graph") as copy:
        assert copy.evaluations.scorecard(run.id) == card
        (case,) = copy.evaluations.cases(run.id, 2)
        assert case.outcome.missed == ("orvane.md",)
        assert "barometers" in case.passages[0].text
        copy.evaluations.delete(run.id)
        assert not [record for record in copy._store.records.find() if "evaluation" in record.kind]


def test_strategies_are_compared_with_the_baseline(evaluations, questions, server, llm):
    server.default = capable
    card = evaluations.finish(evaluations.start(questions, llm=llm, judge=llm).id, llm=llm)
    direct, rag = card.answers
    assert values(direct) == {"correct": 0, "exact_match": 0, "f1": 0, "contains": 0}
    assert values(rag) == {"correct": 1, "exact_match": 1, "f1": 1, "contains": 1, "citation_validity": 0.5}
    assert rag.gains["correct"].value == 1
    assert (rag.usage.prompt_tokens, rag.judge_usage.requests) == (22, 2)
    assert SELF_JUDGED in card.run.warnings
    assert SELF_JUDGED not in evaluations.start(questions, llm=llm, judge=llm.changed(model="other")).warnings


def test_an_unparsed_verdict_is_counted_apart(evaluations, questions, server, llm):
    server.reply("Tarnwick [1]", "Hard to say.", "Mercer [1]", "Verdict: correct")
    card = evaluations.finish(evaluations.start(questions, llm=llm, strategies=["rag"], judge=llm).id, llm=llm)
    (rag,) = card.answers
    assert (rag.unparsed, rag.scores["correct"].value, rag.scores["correct"].questions) == (1, 1, 1)
    assert card.failures[0][:2] + card.failures[0][3:] == (1, "rag", "unparsed")


def test_the_agent_s_failure_keeps_its_trace(evaluations, questions, server, llm):
    server.reply(Say(calls=(("search", {"query": "Orvane"}),)), "Nobody [1].")
    run = evaluations.start(questions, llm=llm, strategies=["agent"])
    evaluations.finish(run.id, llm=llm)
    outcome = evaluations.cases(run.id, 1)[-1].outcome
    assert outcome.failed and outcome.answer.sources
    assert outcome.answer.trace[0].action == "search"


def test_a_stopped_run_resumes_without_repeating_a_request(evaluations, questions, server, llm):
    def stop_at_the_second_judgement(progress):
        if progress.detail == "Judging" and len(server.chats) == 4:
            raise Cancelled

    server.default = capable
    run = evaluations.start(questions, llm=llm, judge=llm)
    with pytest.raises(Cancelled):
        evaluations.finish(run.id, llm=llm, progress=stop_at_the_second_judgement)
    again = evaluations.start(questions, llm=llm, judge=llm)
    assert (again.id, again.done, again.total) == (run.id, 7, 10)
    with pytest.raises(InputError, match="same settings"):
        evaluations.finish(run.id, llm=llm.changed(temperature=1))
    with pytest.raises(InputError, match="began with fake-model"):
        evaluations.finish(run.id)
    with pytest.raises(InputError, match="judge was fake-model"):
        evaluations.finish(run.id, llm=llm, judge=llm.changed(model="other"))
    assert evaluations.finish(run.id, llm=llm).run.finished
    assert len(server.chats) == 8 + 1
    assert evaluations.start(questions, llm=llm, judge=llm).id != run.id


def test_server_failures_are_not_wrong_answers(evaluations, questions, server, llm):
    server.default = capable
    server.reply(Say("Tarn", finish=None))
    run = evaluations.start(questions, llm=llm, strategies=["rag"])
    card = evaluations.finish(run.id, llm=llm)
    assert (card.run.finished, card.answers[0].errors, values(card.answers[0])["f1"]) == (False, 1, 1)
    assert evaluations.finish(run.id, llm=llm).answers[0].questions == 2

    server.default, before = Fail(500), len(server.chats)
    with pytest.raises(ModelError, match="can be resumed"):
        evaluations.finish(evaluations.start(questions, llm=llm).id, llm=llm)
    assert len(server.chats) == before + 3


def test_what_cannot_be_scored_is_said(evaluations):
    absent = QuestionSet("q", (Question("Who?", (), ("gone.md",)),))
    assert [warning.split()[0] for warning in evaluations.start(absent).warnings] == ["Not", "The"]
    with pytest.raises(ModelError, match="no vectors"):
        evaluations.start(absent, modes=["vector"])
    with pytest.raises(InputError, match="needs an LLM"):
        evaluations.start(QuestionSet("q", (Question("Who?", ("x",)),)))
    with pytest.raises(InputError, match="marked good"):
        evaluations.good_answers()


def test_good_answers_become_questions(firms, server, llm):
    server.reply("Tarnwick Holdings [1]")
    turn = firms.chats.ask("c", "Who acquired Orvane Logistics?", llm)
    firms.chats.ask("c", "Who collects barometers?", llm)
    firms.chats.mark_good("c", turn.id)
    assert firms.evaluations.good_answers().questions == (
        Question(turn.question, ("Tarnwick Holdings",), (turn.answer.citations[0].document,), "marked good"),
    )


def test_generated_questions_are_checked_and_labelled(evaluations, server, llm, tmp_path):
    def write(request):
        last_word = re.findall(r"(\w+)\.\s*</source>", request.prompt)[-1]
        return {"question": f"Which word ends text {len(server.chats)}?", "answer": last_word}

    server.default = write
    server.reply({"question": "Who?", "answer": "an invention"})
    made = evaluations.generate(2, llm)
    assert [(q.hops, len(set(q.documents)), q.label) for q in made.questions] == [
        (2, 2, "model-labelled"),
        (1, 1, "model-labelled"),
    ]
    assert made.usage.requests == 3
    run = evaluations.start(made)
    assert evaluations.finish(run.id).model_labelled == 2
    evaluations.export(run.id, tmp_path / "made.jsonl")
    assert [(q.hops, q.label) for q in evaluations.read_questions(tmp_path / "made.jsonl").questions] == [
        (q.hops, q.label) for q in made.questions
    ]
    server.default = lambda request: write(request) | {"question": "Which word ends the second source?"}
    with pytest.raises(ModelError, match="None of the model's"):
        evaluations.generate(2, llm)


def test_spreadsheets_keep_text_as_text(evaluations, server, llm, tmp_path):
    server.reply("=2+2 \x07")
    questions = QuestionSet("q", (Question("=1+1", ("007",)),))
    run = evaluations.start(questions, llm=llm, strategies=["direct"])
    evaluations.finish(run.id, llm=llm)
    evaluations.export(run.id, tmp_path / "out.xlsx")
    cells = {head.value: cell for head, cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns}
    assert [(cells[name].value, cells[name].data_type) for name in ("question", "reference", "f1")] == [
        ("=1+1", "s"),
        ("007", "s"),
        (0, "n"),
    ]
    assert cells["answer"].data_type == "s"
    evaluations.export(run.id, tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["question"], row["answer"][:5], row["status"]) == ("'=1+1", "'=2+2", "complete")


def test_the_command(firms, questions_file, server, run):
    questions_file.write_text("oops\n" + questions_file.read_text())
    code, out, err = run("eval", questions_file, "-w", firms.location, "--json")
    scored = json.loads(out)
    assert (code, scored["retrieval"]["keyword"]["recall@1"], scored["answers"]) == (0, 0.75, {})
    assert "questions.jsonl, line 1" in err
    server.default = capable
    _, out, err = run("eval", questions_file, "-w", firms.location, *server.flags())
    assert re.search(r"^correct +0\.0 \(0…66\) +100\.0 \(34…100\)$", out, re.MULTILINE)
    assert SELF_JUDGED in err
    opened = run("runs", "show", firms.evaluations.runs()[0].id, "--question", 2, "-w", firms.location)[1]
    assert "Missed: orvane.md" in opened
    assert "Judge: incorrect. I compared them." in opened


def test_a_real_model_answers_and_is_judged(evaluations, questions, real_ollama):  # noqa: F811
    first = QuestionSet("q", questions.questions[:1])
    run = evaluations.start(first, llm=real_ollama, strategies=["direct"], judge=real_ollama)
    card = evaluations.finish(run.id, llm=real_ollama)
    outcome = evaluations.cases(run.id, 1)[-1].outcome
    assert card.run.finished and outcome.answer.text and outcome.judge_reasoning
    assert outcome.judge_usage.prompt_tokens > 100 and not outcome.judge_usage.estimated


def test_no_questions_are_written_for_a_run_that_cannot_start(firms, server, run):
    code, _, err = run("eval", "--generate", 2, "--mode", "vector", "-w", firms.location, *server.flags())
    assert (code, server.chats) == (1, []) and "no vectors yet" in err
