"""Ties a reply to the message that it answers, wherever in the folder that lies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from explorer.ingest.extract.mail import bare_subject
from explorer.model.evidence import Findings, Name, NameUse, block_of, form_id
from explorer.model.facts import Statement
from explorer.model.graph import REPLIES_TO
from explorer.model.parsed import Address, Parsed
from explorer.text import stable_id, trimmed, words


def thread_findings(parsed: Parsed, document: str) -> Findings:
    """`document` is the message's form. It is filed under its id, and its reply asks for that id.

    Some archives have lost the reply's header. Then the subject and the person answered must tell.
    """
    if not (mail := parsed.mail):
        return Findings()
    subject = bare_subject(parsed.title)
    is_reply = subject != " ".join(words(parsed.title)) and not parsed.title.startswith("[")
    own = [mail.message_id, "" if is_reply else _by_subject(subject, mail.senders)]
    copy = stable_id(mail.sent, subject)
    names = [Name(_form(id, "own"), copy, "", "", "identifier", 0, stands_for=document) for id in own if id]
    answered = mail.in_reply_to or "".join(mail.references[-1:]) or (_by_subject(subject, mail.to) if is_reply else "")
    if not answered:
        return Findings(tuple(names))
    names.append(Name(_form(answered, "answered"), "", "", "", "identifier", 0))
    reply = Statement(document, REPLIES_TO, names[-1].form, *trimmed(parsed.text, 0, mail.body), origin="structure")
    return Findings(tuple(names), (), (reply,))


def answered_messages(uses: Sequence[NameUse]) -> Iterator[tuple[NameUse, str]]:
    """Each reply's pointer with the form of its message. Copies are one message; different ones leave it in doubt."""
    filed: dict[str, list[Name]] = defaultdict(list)
    for use in uses:
        if use.name.stands_for:
            filed[block_of(use.name.form)].append(use.name)
    for use in uses:
        messages = filed[block_of(use.name.form)]
        if not use.name.stands_for and len({message.key for message in messages}) == 1:
            yield use, min(message.stands_for for message in messages)


def _by_subject(subject: str, people: Sequence[Address]) -> str:
    return f"{people[0].email or people[0].name} {subject}" if subject and people else ""


def _form(id: str, side: str) -> str:
    return form_id(f"message:{id}", side)
