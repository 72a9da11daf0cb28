from email.message import EmailMessage

import pytest

from tests.readers.files import at, outline, parse, pdf, zipped


def test_mail_with_attachments(tmp_path):
    inner, message = EmailMessage(), EmailMessage()
    inner["Subject"] = "Earlier"
    inner.set_content("Forwarded words.")
    message["Subject"], message["From"] = "Сделка", "Анна Соколова <a@example.org>"
    message["Date"] = "Fri, 15 Mar 2024 10:00:00 +0300"
    message.set_content("Добрый день.", charset="koi8-r")
    message.add_alternative("<p>Добрый день.</p>", subtype="html", charset="cp1251")
    for name, data in (("отчёт.pdf", pdf(at(72, 72, "Attached words."))), ("b.zip", zipped({"a": "b"}))):
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    message.add_attachment(inner)
    parsed = parse(tmp_path, "message", message.as_bytes())
    assert (parsed.title, parsed.date, parsed.state) == ("Сделка", "2024-03-15", "partial") and "b.zip" in parsed.reason
    assert parsed.text.split("\n") == [
        "Сделка",
        "From: Анна Соколова <a@example.org>",
        "Date: 2024-03-15",
        "Добрый день.",
        "отчёт.pdf",
        "Attached words.",
        "b.zip",
        "Earlier",
        "Forwarded words.",
    ]


def test_deeply_forwarded_mail_stops_with_a_reason(tmp_path):
    parsed = parse(tmp_path, "a.eml", "Subject: Fwd\nContent-Type: message/rfc822\n\n" * 15 + "Subject: x\n\nDeep")
    assert parsed.state == "partial" and "nested" in parsed.reason


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "separator",
    [
        "From MAILER-DAEMON Fri Mar 15 10:00:00 2024",
        "From 1793@xxx Fri Mar 15 10:00:00 +0000 2024",
        "From ida at example.org  Fri Mar  1 10:00:00 2024",
        "From ",
    ],
)
def test_each_message_of_a_mailbox_is_a_section(tmp_path, separator, line_end):
    messages = [
        "Subject: Deal\nContent-Type: text/plain; charset=koi8-r\n\nДобрый день.\n\nFrom 9:00 to 10:00\nPlace: Oslo",
        "From: Li\nContent-Type: text/html\n\n<h1>News</h1>",
    ]
    box = "".join(f"{separator}\n{message}\n\n" for message in messages).replace("\n", line_end)
    assert outline(parse(tmp_path, "a.mbox", box.encode("koi8-r"))) == [
        "heading1: Deal",
        "paragraph: Добрый день.",
        "paragraph: From 9:00 to 10:00",
        "paragraph: Place: Oslo",
        "heading1: Li",
        "paragraph: From: Li",
        "heading2: News",
    ]


def test_a_damaged_message_does_not_cost_the_mailbox(tmp_path):
    opening = b"From - Fri Mar 15 10:00:00 2024\nMessage-ID: <1>\n\n"
    parsed = parse(tmp_path, "Inbox", opening + b"Words. " * 600 + b"\n" + opening + bytes(range(256)) * 20)
    assert parsed.text.startswith("Words.") and parsed.state == "partial" and "message-2" in parsed.reason


def test_a_subject_keeps_its_backslashes(tmp_path):
    parsed = parse(tmp_path, "a.eml", "Subject: C:\\users =?utf-8?b?0JDQvQ==?=\n =?utf-8?b?0L3QsA==?= ёж\n\nText.")
    assert parsed.title == "C:\\users Анна ёж"


def web_archive(*pages):
    part = "--b\nContent-Type: text/html; charset=windows-1251\nContent-Transfer-Encoding: quoted-printable \n\n{}\n"
    opening = "From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n"
    return opening + "".join(map(part.format, pages)) + "--b--\n"


def test_a_web_archive_is_read_as_its_page(tmp_path):
    parsed = parse(tmp_path, "a.mhtml", web_archive("<nav>Menu</nav><h1>=D1=E4=E5= \n=EB=EA=E0</h1>", "<p>An advert"))
    assert outline(parsed) == ["heading1: Сделка"]


def test_a_web_archive_of_frames_is_read_as_those_frames(tmp_path):
    assert parse(tmp_path, "a.mht", web_archive("<frameset><frame></frameset>", "<p>One", "<p>Two")).text == "One\nTwo"
