"""A run's outcomes, summed up."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from explorer.model.answer import Usage
from explorer.model.evaluation import Failure, Outcome, QuestionSet, Result, Run, Scorecard
from explorer.query.evaluation.metrics import CUTOFFS, estimate, paired_difference

BASELINE = "direct"
MEASURES = (*(f"recall@{k}" for k in CUTOFFS), "mrr", "correct", "exact_match", "f1", "contains", "citation_validity")


def scorecard(run: Run, questions: QuestionSet, outcomes: Sequence[Outcome]) -> Scorecard:
    baseline = {outcome.number: outcome.scores for outcome in outcomes if outcome.setup == BASELINE}

    def results(setups: Sequence[str]) -> tuple[Result, ...]:
        groups = ([outcome for outcome in outcomes if outcome.setup == setup] for setup in setups)
        return tuple(_result(group, baseline) for group in groups if group)

    order = (*run.modes, *run.strategies)
    failed = sorted((o for o in outcomes if o.failed or o.error), key=lambda o: (o.number, order.index(o.setup)))
    failures = (_failure(outcome, questions.questions[outcome.number - 1].question) for outcome in failed)
    labelled = sum(question.label == "model-labelled" for question in questions.questions)
    return Scorecard(run, results(run.modes), results(run.strategies), tuple(failures), questions.problems, labelled)


def table(questions: QuestionSet, outcomes: Sequence[Outcome]) -> Iterator[Sequence[object]]:
    """A header, then a row for each question and set-up."""
    yield (
        *("number", "question", "reference", "documents", "label", "setup", *MEASURES, "milliseconds", "missed"),
        *("answer", "verdict", "judge_reasoning", "prompt_tokens", "completion_tokens", "error", "status"),
    )
    for outcome in outcomes:
        asked, answer = questions.questions[outcome.number - 1], outcome.answer
        yield (
            *(outcome.number, asked.question, "; ".join(asked.answers), "; ".join(asked.documents), asked.label),
            outcome.setup,
            *(round(outcome.scores[name], 4) if name in outcome.scores else None for name in MEASURES),
            *(round(outcome.milliseconds, 1), "; ".join(outcome.missed)),
            *(answer and answer.text, outcome.verdict, outcome.judge_reasoning),
            *(answer and answer.usage.prompt_tokens, answer and answer.usage.completion_tokens, outcome.error),
            answer and answer.status,
        )


def _result(group: Sequence[Outcome], baseline: Mapping[int, Mapping[str, float]]) -> Result:
    setup, made = group[0].setup, [outcome for outcome in group if outcome.answer or not outcome.error]
    values = {name: [o.scores[name] for o in made if name in o.scores] for name in MEASURES}
    differences = {
        name: [
            o.scores[name] - baseline[o.number][name]
            for o in made
            if name in o.scores and name in baseline.get(o.number, ())
        ]
        for name in (MEASURES if setup != BASELINE else ())
    }
    times = sorted(outcome.milliseconds for outcome in made) or [0.0]
    return Result(
        setup,
        len(made),
        {name: estimate(each) for name, each in values.items() if each},
        median(times),
        times[int(0.95 * len(times))],
        {name: paired_difference(each) for name, each in differences.items() if each},
        sum((outcome.answer.usage for outcome in made if outcome.answer), Usage()),
        sum((outcome.judge_usage for outcome in made), Usage()),
        sum(outcome.verdict == "unparsed" for outcome in made),
        sum(bool(outcome.error) for outcome in group),
    )


def _failure(outcome: Outcome, question: str) -> Failure:
    where = outcome.number, outcome.setup, question
    if outcome.error:
        return Failure(*where, "error")
    if outcome.verdict in ("incorrect", "unparsed"):
        return Failure(*where, "incorrect" if outcome.verdict == "incorrect" else "unparsed")
    return Failure(*where, "missed" if outcome.missed else "mismatch")
