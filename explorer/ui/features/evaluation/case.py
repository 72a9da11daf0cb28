"""One question under one set-up: what was expected, what came, and why."""

from explorer.model.evaluation import Case
from explorer.model.graph import quote_of
from explorer.ui.features.assistant.trace import TraceView
from explorer.ui.features.assistant.wording import usage_words
from explorer.ui.features.evaluation.wording import reason_words, setup_name
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import quote_card
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Part, Text, section


def case_parts(shell: Shell, case: Case) -> list[Part]:
    asked, outcome, answer = case.question, case.outcome, case.outcome.answer
    about = [setup_name(outcome.setup), *[tr("model-labelled")] * (asked.label == "model-labelled")]
    parts: list[Part] = [Text(asked.question, "strong"), Text(" · ".join(about), "small")]
    if outcome.error:
        parts.append(Callout(localised(outcome.error), "error"))
    told = [
        (tr("Reference"), "\n".join(asked.answers)),
        (tr("Needed files"), "\n".join(asked.documents)),
        (tr("Missed, or ranked too low"), "\n".join(outcome.missed)),
        (tr("The model's answer"), answer.text if answer else ""),
    ]
    parts += [part for title, text in told if text for part in (section(title), Text(text))]
    if answer:
        parts += [Text(localised(warning), "error") for warning in answer.warnings]
        parts.append(Text(usage_words(answer.usage), "small"))
    if outcome.verdict:
        parts.append(Callout(localised(outcome.judge_reasoning), title=reason_words(outcome.verdict).capitalize()))
    if answer and answer.trace:
        parts += [section(tr("Trace")), TraceView(answer.trace)]
    found = map(quote_of, case.passages)
    numbered = [(source.number, source.quote) for source in answer.sources] if answer else list(enumerate(found, 1))
    parts.append(section(tr("Passages sent") if answer else tr("Passages found")))
    parts += [
        quote_card(shell, excerpts.of_quote(quote, asked.answers), above=Text(f"[{place}]", "small"), lines=4)
        for place, quote in numbered
    ]
    return parts if numbered else [*parts, Text(tr("There were none."), "muted")]
