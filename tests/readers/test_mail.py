import struct
import subprocess
from email.message import EmailMessage

import pytest

from tests.readers.files import at, compound, outline, parse, pdf, texts, unpack, zipped


def test_attachments_are_documents_of_their_own():
    inner, message = EmailMessage(), EmailMessage()
    inner["Subject"] = "Earlier"
    inner.set_content("Пересланное.", cte="8bit")
    message["Subject"], message["From"] = "Сделка", "Анна Соколова <a@example.org>"
    message["Date"] = "Fri, 15 Mar 2024 10:00:00 +0300"
    message.set_content("Добрый день.", charset="koi8-r")
    message.add_alternative("<p>Добрый день.</p>", subtype="html", charset="cp1251")
    files = [("отчёт.pdf", pdf(at(72, 72, "Attached words."))), ("b.zip", zipped({"a": "b"})), ("отчёт.pdf", b"Two.")]
    for name, data in files:
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    message.add_attachment(inner)
    documents = unpack("message", message.as_bytes())
    assert texts(documents) == {
        "message": "Сделка\nFrom: Анна Соколова <a@example.org>\nDate: 2024-03-15\n"
        "Attachments: отчёт.pdf; b.zip; отчёт.pdf; Earlier.eml\nДобрый день.",
        "message/отчёт.pdf": "Attached words.",
        "message/b.zip": "",
        "message/b.zip/a": "b",
        "message/отчёт (2).pdf": "Two.",
        "message/Earlier.eml": "Earlier\nПересланное.",
    }
    parsed = documents["message"]
    assert (parsed.title, parsed.date, parsed.state) == ("Сделка", "2024-03-15", "indexed")


def test_headers_are_kept_as_data(tmp_path):
    parsed = parse(
        tmp_path,
        "a.eml",
        'From: =?utf-8?q?Sokolova,_Anna?= <Anna@Example.org>\nTo: "Berg, Ida" <ida@x.no>, li@x.cn; Ruiz, Eva <e@x.es>\n'
        "Cc: Board: o'neil@x.ie (Tom O'Neil), Max Roth;\nBcc: undisclosed-recipients:;\n"
        "Date: Fri, 15 Mar 2024 10:00:00 +0300\n"
        "Message-ID: <3@x>\nIn-Reply-To: <2@x>\nReferences: <1@x>\n <2@x>\n\nHi.",
    )
    mail = parsed.mail
    assert [
        (a.name, a.email, parsed.text[a.start : a.end]) for a in (*mail.senders, *mail.to, *mail.cc, *mail.bcc)
    ] == [
        ("Sokolova, Anna", "anna@example.org", "Sokolova, Anna <Anna@Example.org>"),
        ("Berg, Ida", "ida@x.no", "Berg, Ida <ida@x.no>"),
        ("", "li@x.cn", "li@x.cn"),
        ("Ruiz, Eva", "e@x.es", "Ruiz, Eva <e@x.es>"),
        ("Tom O'Neil", "o'neil@x.ie", "Tom O'Neil <o'neil@x.ie>"),
        ("Max Roth", "", "Max Roth"),
    ]
    assert (mail.sent, parsed.text[mail.body :]) == ("2024-03-15T10:00:00+03:00", "Hi.")
    assert (mail.message_id, mail.in_reply_to, mail.references) == ("3@x", "2@x", ("1@x", "2@x"))


def test_deeply_forwarded_mail_stops_with_a_reason():
    documents = unpack("a.eml", "Subject: Fwd\nContent-Type: message/rfc822\n\n" * 15 + "Subject: x\n\nDeep")
    deepest = documents["a.eml" + "/Fwd.eml" * 11]
    assert deepest.state == "too_large" and "nested" in deepest.reason


def test_signed_mail_and_files_are_read_and_encrypted_ones_are_reported(tmp_path):
    def openssl(arguments):
        words = b"Content-Type: text/plain\r\n\r\nThe price is agreed." if "smime" in arguments else b"Signed act."
        return subprocess.run(["openssl", *arguments.split()], input=words, cwd=tmp_path, capture_output=True).stdout

    openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout k -out c")
    signed = openssl("smime -sign -nodetach -signer c -inkey k -subject Deal")
    assert texts(unpack("a.eml", signed)) == {"a.eml": "Deal\nThe price is agreed."}
    wrapped = openssl("cms -sign -nodetach -binary -outform DER -signer c -inkey k")
    assert texts(unpack("act.txt.sig", wrapped))["act.txt.sig/act.txt"] == "Signed act."
    assert "encrypted" in parse(tmp_path, "b.eml", openssl("cms -encrypt -subject Deal c")).reason


def outlook_storage(folder, header, properties):
    streams, table = {}, bytes(header)
    for number, value in properties.items():
        kind = {int: 0x3, str: 0x1F, bytes: 0x102, bytearray: 0x1E}[type(value)]
        table += struct.pack("<HHIQ", kind, number, 6, value if kind == 0x3 else 0)
        if kind != 0x3:
            streams[f"{folder}__substg1.0_{number:04X}{kind:04X}"] = (
                value.encode("utf-16-le") if kind == 0x1F else value
            )
    return streams | {f"{folder}__properties_version1.0": table}


def test_an_outlook_message_with_a_file_and_a_message_attached():
    def russian(text):
        return bytearray(text.encode("cp1251"))

    sender = {0x0C1A: russian("Анна Соколова"), 0x0C1F: "/O=FIRM/CN=ANNA", 0x3FFD: 1251}
    inner = "__attach_version1.0_#00000001/"
    documents = unpack(
        "a.msg",
        compound(
            outlook_storage("", 32, {0x37: russian("Сделка"), 0x1000: russian("Добрый день."), **sender})
            | outlook_storage("__recip_version1.0_#00000000/", 8, {0x3001: russian("Ида"), 0x39FE: "i@x.no", 0xC15: 2})
            | outlook_storage("__attach_version1.0_#00000000/", 8, {0x3707: "акт.txt", 0x3701: b"Goods received."})
            | outlook_storage(inner, 8, {0x3705: 5})
            | outlook_storage(f"{inner}__substg1.0_3701000D/", 24, {0x37: "Ответ", 0x1013: b"<p>Agreed.</p>"})
        ),
    )
    assert texts(documents) == {
        "a.msg": "Сделка\nFrom: Анна Соколова\nCc: Ида <i@x.no>\nAttachments: акт.txt; Ответ.eml\nДобрый день.",
        "a.msg/акт.txt": "Goods received.",
        "a.msg/Ответ.eml": "Ответ\nAgreed.",
    }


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
def test_each_message_of_a_mailbox_is_a_document(separator, line_end):
    messages = [
        "Subject: Deal\nContent-Type: text/plain; charset=koi8-r\n\nДобрый день.\n\nFrom 9:00 to 10:00\nPlace: Oslo",
        "Subject: Deleted\nX-Mozilla-Status: 0009\n\nGone.",
        "From: Li\nContent-Type: text/html\n\n<h1>News</h1>",
    ]
    box = "".join(f"{separator}\n{message}\n\n" for message in messages).replace("\n", line_end)
    assert [outline(parsed) for parsed in unpack("a.mbox", box.encode("koi8-r")).values()] == [
        ["heading1: Deal", "paragraph: Добрый день.", "paragraph: From 9:00 to 10:00", "paragraph: Place: Oslo"],
        ["paragraph: From: Li", "heading2: News"],
        [],
    ]


def test_a_damaged_message_does_not_cost_the_mailbox():
    opening = b"From - Fri Mar 15 10:00:00 2024\nMessage-ID: <1>\n\n"
    sound, damaged, _ = unpack("Inbox", opening + b"Words. " * 600 + b"\n" + opening + bytes(range(256)) * 20).values()
    assert sound.text.startswith("Words.") and damaged.state != "indexed"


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
