"""CPU time to ingest a generated mailbox, and to take in one more message.

python benchmarks/mail.py [MESSAGES]
"""

import os
import random
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

from explorer import Workspace

GIVEN = ("Dana", "Leo", "Mira", "Oren", "Paula", "Carl", "Nora", "Ivo", "Maria", "Peter", "Sofia", "Imre", "Ida")
ROOTS = ("Nor", "Cal", "Tes", "Bram", "Hal", "Lor", "Wex", "Kel", "Dun", "Orv", "Tarn", "Zan")
SURNAMES = [root + ending for root in ROOTS for ending in ("berg", "ley", "stad")]
FIRMS = [root + ending for root in ROOTS for ending in ("vex", "tora")]
POSTS = ("Chief Executive Officer", "Senior Analyst", "Account Manager", "General Counsel")
SENTENCES = (
    "{firm} Ltd acquired {other} Ltd in March {year} for ${number} million.",
    "I spoke to {person} about invoice {number}, and we agreed to wait for the audit.",
    "The delivery from {firm} Ltd is {number} days late, so the schedule has to move.",
    "Please send the draft of the supply agreement to {person} before the board meets.",
)
DISCLAIMER = "This message is confidential and intended solely for its addressee. {firm} Ltd accepts no liability."


def messages(count: int) -> Iterator[str]:
    """Three in five answer the message before them, and quote its first 40 lines. A few people write most."""
    chance = random.Random(1)
    people = [(f"{given} {surname}", chance.choice(FIRMS)) for given in GIVEN for surname in SURNAMES]
    chance.shuffle(people)
    weights = [1 / rank for rank in range(1, len(people) + 1)]
    subject = body = author = ""
    for number in range(count):
        chosen = chance.choices(people, weights, k=4)
        sender, to, *cc = (f"{name} <{name.replace(' ', '.')}@{firm}.example>" for name, firm in chosen)
        name, firm = chosen[0]
        sent = format_datetime(datetime(2021, 1, 1, tzinfo=UTC) + timedelta(hours=3 * number))
        prose = " ".join(_sentence(chance, chance.choice(people)[0]) for _ in range(chance.randint(2, 6)))
        own = f"{textwrap.fill(prose, 72)}\n\nKind regards,\n{name}\n{POSTS[len(name) % 4]}, {firm} Ltd\n\n"
        own += DISCLAIMER.format(firm=firm)
        headers = [f"From: {sender}", f"Cc: {', '.join(cc)}", f"Date: {sent}", f"Message-ID: <{number}@mail.example>"]
        if body and chance.random() < 0.6:
            headers += [f"To: {author}", f"Subject: Re: {subject}", f"In-Reply-To: <{number - 1}@mail.example>"]
            quoted = "\n".join(f"> {line}" for line in body.split("\n")[:40])
            body = f"{own}\n\nOn {sent}, {author} wrote:\n{quoted}"
        else:
            subject, body = f"Order {number} from {chance.choice(FIRMS)}", own
            headers += [f"To: {to}", f"Subject: {subject}"]
        author = sender
        yield "\n".join([*headers, "", body, "", ""])


def _sentence(chance: random.Random, person: str) -> str:
    firm, other = chance.sample(FIRMS, 2)
    year, number = chance.randint(2001, 2020), chance.randint(2, 900)
    return chance.choice(SENTENCES).format(firm=firm, other=other, person=person, year=year, number=number)


def timed_ingest(workspace: Workspace, folder: Path) -> str:
    started, before = time.perf_counter(), sum(os.times()[:4])
    workspace.ingest(folder, vectors=False)
    return f"{time.perf_counter() - started:.1f} s, {sum(os.times()[:4]) - before:.1f} s of CPU"


def main(count: int) -> None:
    *archive, last = messages(count + 1)
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch, "mail.graph")) as workspace:
        folder = Path(scratch, "mail")
        folder.mkdir()
        mailbox = "".join(f"From - Fri Jan  1 00:00:00 2021\n{message}" for message in archive)
        (folder / "inbox.mbox").write_text(mailbox, encoding="utf-8")
        print(f"{count} messages, {len(mailbox) / 1e6:.1f} MB: {timed_ingest(workspace, folder)}")
        (folder / "new.eml").write_text(last, encoding="utf-8")
        print(f"One more: {timed_ingest(workspace, folder)}")
        print(workspace.graph.counts())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5_000)
