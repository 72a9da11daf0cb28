import gzip
import io
import tarfile
import zipfile

import py7zr
import pytest

from explorer.ingest.readers import archive, source
from tests.readers.files import texts, unpack, zipped

ACT = "Склад принят без замечаний."


def tarred(files, mode="w", encoding="utf-8"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode, format=tarfile.GNU_FORMAT, encoding=encoding) as packed:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            packed.addfile(info, io.BytesIO(content))
    return stream.getvalue()


def seven_zipped(files, **options):
    stream = io.BytesIO()
    with py7zr.SevenZipFile(stream, "w", **options) as packed:
        for name, content in files.items():
            packed.writestr(content, name)
    return stream.getvalue()


def zipped_in_code_page(names, encoding):
    """zipfile writes only UTF-8 names, so stand-ins of the same length are swapped afterwards."""
    stand_ins = {chr(ord("Q") + index) * len(name.encode(encoding)): name for index, name in enumerate(names)}
    data = zipped(dict.fromkeys(stand_ins, "Text."))
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    return data


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", zipped),
        ("a.7z", seven_zipped),
        ("a.tar", tarred),
        ("a.tgz", lambda files: tarred(files, "w:gz")),
        ("a.tar.bz2", lambda files: tarred(files, "w:bz2")),
        ("a.tar.xz", lambda files: tarred(files, "w:xz")),
    ],
)
def test_archives_nest(name, pack):
    inner = zipped({"log.txt.gz": gzip.compress(b"Deep.")})
    files = {"2024/акт.txt": ACT.encode(), "inner.zip": inner, "__MACOSX/._a": b"x", "2024/.DS_Store": b"x", "e": b""}
    assert texts(unpack(name, pack(files))) == {
        f"{name}/2024/акт.txt": ACT,
        f"{name}/inner.zip/log.txt.gz/log.txt": "Deep.",
        f"{name}/inner.zip/log.txt.gz": "",
        f"{name}/inner.zip": "",
        f"{name}/e": "",
        name: "",
    }


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp866", ["Договор поставки.txt", "Акты/Акт приёмки.txt"]),
        ("cp866", ["Акт.txt"]),
        ("cp866", ["счет 12.txt"]),
        ("cp1251", ["Договор поставки.txt"]),
        ("gbk", ["采购合同.txt", "会议纪要/第一次.txt"]),
        ("gbk", ["合同.txt"]),
        ("utf-8", ["Отчёт.txt"]),
    ],
)
def test_names_in_old_code_pages(encoding, names):
    paths = [*(f"a/{name}" for name in names), "a"]
    assert list(unpack("a", zipped_in_code_page(names, encoding))) == paths
    assert list(unpack("a", tarred(dict.fromkeys(names, b"Text."), encoding=encoding))) == paths


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_names_are_distinct_and_stay_inside():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as packed:
        for name in (
            "../../up.txt",
            "/root.txt",
            "win\\a.txt",
            "a.txt",
            "a.txt",
            "a (2).txt",
            "a.txt/b",
            "и\u0306.txt",
        ):
            packed.writestr(name, "Text.")
    inside = ["up.txt", "root.txt", "win/a.txt", "a.txt", "a (3).txt", "a (2).txt", "a.txt b", "й.txt"]
    assert list(unpack("z", stream.getvalue())) == [*(f"z/{name}" for name in inside), "z"]


def test_a_locked_damaged_or_secret_member_costs_only_itself():
    data = bytearray(zipped({"locked.txt": "One.", "damaged.txt": "Two. " * 50, "id_rsa": "Key.", "ok.txt": "Three."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    data[data.index(b"damaged.txt") + 14] ^= 0xFF
    states = [parsed.state for parsed in unpack("a.zip", bytes(data)).values()]
    assert states == ["locked", "failed", "unsupported", "indexed", "indexed"]
    for options in ({}, {"header_encryption": True}):
        assert unpack("a.7z", seven_zipped({"a": b"b"}, password="x", **options))["a.7z"].state == "locked"


def test_limits_hold_for_all_nested_archives_together(monkeypatch):
    monkeypatch.setattr(source, "MAX_ARCHIVED_BYTES", 25_000)
    monkeypatch.setattr(archive, "MAX_MEMBER_BYTES", 15_000)
    inner = zipped({"a.txt": "x " * 5_000})
    documents = unpack("a.zip", zipped({"1.zip": inner, "2.zip": inner, "3.zip": inner}))
    assert [documents[f"a.zip/{n}.zip"].state for n in (1, 2, 3)] == ["indexed", "indexed", "too_large"]
    assert unpack("a.txt.gz", gzip.compress(b"x" * 10**6))["a.txt.gz/a.txt"].state == "too_large"
    monkeypatch.setattr(source, "MAX_ARCHIVED_FILES", 2)
    assert [(p, d.state) for p, d in unpack("a.zip", zipped(dict.fromkeys("abc", "x"))).items()] == [
        ("a.zip", "too_large")
    ]
