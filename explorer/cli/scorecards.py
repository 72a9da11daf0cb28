"""An evaluation's results as text and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from explorer.cli.answers import answer_json, brief, marked_text
from explorer.cli.output import say
from explorer.model.evidence import place

if TYPE_CHECKING:
    from explorer.model.evaluation import Case, Estimate, Result, Run, Scorecard

_PASSAGES_SHOWN = 10


def run_json(run: "Run") -> dict[str, object]:
    models = {"llm": run.llm and run.llm.model, "judge": run.judge and run.judge.model}
    shown = ("id", "name", "started", "questions", "modes", "strategies", "done", "total", "finished")
    return {name: getattr(run, name) for name in shown} | models


def scorecard_json(card: "Scorecard") -> dict[str, object]:
    return {
        "retrieval": {result.setup: _scores_json(result) for result in card.retrieval},
        "answers": {result.setup: _scores_json(result) | _costs_json(result) for result in card.answers},
        "run": run_json(card.run),
        "model_labelled": card.model_labelled,
        "failures": [failure._asdict() for failure in card.failures],
        "problems": card.problems,
        "warnings": card.run.warnings,
    }


def case_json(case: "Case") -> dict[str, object]:
    answer = case.outcome.answer and answer_json(case.outcome.answer)
    passages = [{"document": p.document, "page": p.page, "text": p.text} for p in case.passages]
    return asdict(case.question) | asdict(case.outcome) | {"answer": answer, "passages": passages}


def tell_scorecard(card: "Scorecard") -> None:
    run = card.run
    labelled = f", {card.model_labelled} of them model-labelled" if card.model_labelled else ""
    questions = f"{run.questions} question{'s' * (run.questions != 1)}"
    say(f"Run {run.id}: {run.name}, {questions}{labelled}. In per cent, with 95% intervals.")
    if card.retrieval:
        rows = {name: [_percent(r.scores.get(name)) for r in card.retrieval] for name in card.retrieval[0].scores}
        rows["median ms"] = [f"{result.median_ms:.1f}" for result in card.retrieval]
        rows["95th percentile ms"] = [f"{result.p95_ms:.1f}" for result in card.retrieval]
        _tell_table("Retrieval", card.retrieval, rows)
    if answers := card.answers:
        names = dict.fromkeys(name for result in answers for name in result.scores)
        rows = {name.replace("_", " "): [_percent(r.scores.get(name)) for r in answers] for name in names}
        for name in ("correct", "f1"):
            if any(name in result.gains for result in answers):
                rows[f"{name}, against direct"] = [_percent(r.gains.get(name), "+") for r in answers]
        rows["unparsed verdicts"] = [str(result.unparsed) if run.judge else "–" for result in answers]
        rows["errors"] = [str(result.errors) for result in answers]
        rows["tokens in a question"] = [_each(r.usage.prompt_tokens, r) for r in answers]
        rows["tokens out a question"] = [_each(r.usage.completion_tokens, r) for r in answers]
        rows["judge's tokens a question"] = [
            _each(r.judge_usage.prompt_tokens + r.judge_usage.completion_tokens, r) for r in answers
        ]
        rows["median seconds"] = [f"{result.median_ms / 1000:.1f}" for result in answers]
        _tell_table("Answers", answers, rows)
    if not run.finished:
        say(f"\n{run.done} of {run.total} steps are done. {how_to_resume(run.id)}")
    if card.failures:
        say(f"\nFailed: {len(card.failures)}. To list and open them: runs show {run.id} [--question N]")


def how_to_resume(run: str) -> str:
    return f"To go on: eval --resume {run}, with the same workspace, LLM and judge."


def tell_case(case: "Case") -> None:
    asked, outcome, answer = case.question, case.outcome, case.outcome.answer
    say(f"== {outcome.setup}: {asked.question}")
    details = {
        "Reference": "; ".join(asked.answers),
        "Needs": ", ".join(asked.documents),
        "Missed": ", ".join(outcome.missed),
        "Error": outcome.error,
        "Answer": answer and marked_text(answer),
        "Warnings": answer and " ".join(answer.warnings),
        "Judge": outcome.verdict and f"{outcome.verdict}. {outcome.judge_reasoning}",
    }
    for title, text in details.items():
        if text:
            say(f"{title}: {text}")
    for step in answer.trace if answer else ():
        say(f"· {step.action} {step.detail}: {brief(step.observation)}")
    quotes = [(source.number, source.quote) for source in answer.sources] if answer else []
    for number, shown in quotes or enumerate(case.passages[:_PASSAGES_SHOWN], 1):
        say(f"[{number}] {place(shown.document, shown.page)}: {brief(shown.text)}")
    say()


def _scores_json(result: "Result") -> dict[str, object]:
    return {name: round(score.value, 4) for name, score in result.scores.items()} | {
        "intervals": {name: [round(score.low, 4), round(score.high, 4)] for name, score in result.scores.items()},
        "questions": result.questions,
        "median_ms": round(result.median_ms, 2),
        "p95_ms": round(result.p95_ms, 2),
    }


def _costs_json(result: "Result") -> dict[str, object]:
    gains = {name: {part: round(n, 4) for part, n in gain._asdict().items()} for name, gain in result.gains.items()}
    return {
        "against_direct": gains,
        "judged": result.scores["correct"].questions if "correct" in result.scores else 0,
        "unparsed": result.unparsed,
        "errors": result.errors,
        "usage": asdict(result.usage),
        "judge_usage": asdict(result.judge_usage),
    }


def _tell_table(title: str, results: "Sequence[Result]", rows: Mapping[str, Sequence[str]]) -> None:
    lines = [[title, *(result.setup for result in results)], *([name, *cells] for name, cells in rows.items())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    say()
    for line in lines:
        say("   ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _percent(score: "Estimate | None", sign: str = "") -> str:
    if score is None:
        return "–"
    return f"{100 * score.value:{sign}.1f} ({100 * score.low:{sign}.0f}…{100 * score.high:{sign}.0f})"


def _each(tokens: int, result: "Result") -> str:
    return f"{'~' * result.usage.estimated}{tokens / max(1, result.questions):.0f}"
