"""Which reader a file needs. Content decides wherever it can, since extensions are often wrong."""

import re

from explorer.ingest.readers.skipping import refuse_if_skipped
from explorer.ingest.readers.source import MAX_FILE_BYTES, Refusal, Source
from explorer.messages import Message
from explorer.model.diagnosis import PYTHON_ENDINGS

_SIGNATURES = (
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-"), "pdf"),
    (re.compile(rb"PK\x03\x04|PK\x05\x06"), "package"),
    (re.compile(rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "compound"),
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"), "rtf"),
    (re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL), "image"),
    (re.compile(rb"\x09\x08\x10\0\0\x06\x05\0"), "xls"),
    (re.compile(rb"7z\xbc\xaf|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|.{257}ustar(?:\x0000|  \0)", re.DOTALL), "archive"),
    (re.compile(rb"0.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07[\x02\x03]", re.DOTALL), "signed"),
)
_UNREAD_ARCHIVE = re.compile(rb"Rar!\x1a|\x28\xb5\x2f\xfd|MSCF\0")
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta)\b", re.IGNORECASE | re.DOTALL
)
_MAIL_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_MAIL_ONLY_HEADER = re.compile(r"^(?:mime-version|received|message-id|return-path):", re.IGNORECASE | re.MULTILINE)
_READERS = {
    "markdown": ".md .markdown .mdx .mdown .mkd .qmd .rmd",
    "webpage": ".html .htm .xhtml .shtml",
    "delimited": ".csv .tsv .tab",
    "records": ".json .jsonl .ndjson",
    "mail": ".eml .mht .mhtml .mbox",
    "markup": ".xml .fb2 .rss .atom .fodt .fods .fodp",
}
_BY_SUFFIX = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes.split()}
_BESIDE_CODE = (".md", ".markdown", ".rst", ".txt", ".pdf", ".docx", ".zip")
_BINARY_DOCUMENT = re.compile(r"\.(?:pdf|docx?|pptx?|xlsx?|od[tsp]|epub|rtf|png|jpe?g|tiff?)")
_NO_DOCUMENT = re.compile(
    r"\.(?:css|m?js|map|svg|ico|woff2?|[ot]tf|exe|dll|so|pyc|class|jar|lnk|download|db|sqlite3?"
    r"|mp[34]|m4a|wav|avi|mov|mkv|iso|dmg|bin)"
)


def reader_among_code(source: Source) -> str:
    """A project also holds data, logs and reports of coverage, which would drown its code in every search."""
    if source.suffix in PYTHON_ENDINGS:
        return "python"
    if source.suffix not in _BESIDE_CODE:
        raise Refusal("empty", "Skipped: the code profile reads only Python, and the documents beside it.")
    return reader_for(source)


def reader_for(source: Source) -> str:
    """The name of a module in this package."""
    suffix = source.suffix
    head = source.stream.read(4096)
    source.stream.seek(0)
    if not head:
        raise Refusal("empty", "The file is empty.")
    # Without its zero bytes, ASCII in UTF-16 can be matched like any other.
    opening = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    refuse_if_skipped(source.name, opening)
    if _NO_DOCUMENT.fullmatch(suffix):
        raise Refusal(
            "unsupported", "{suffix} files are not documents. If this is one, save it as PDF or text.", suffix=suffix
        )
    if source.size > MAX_FILE_BYTES:
        raise Refusal.over_limit(Message("The file"), MAX_FILE_BYTES)
    for signature, reader in _SIGNATURES:
        if signature.match(head):
            return reader
    if _UNREAD_ARCHIVE.match(head):
        raise Refusal("unsupported", "The file is an archive. Unpack it into the folder to have its files read.")
    if suffix == ".pdf" and b"%PDF-" in head:
        return "pdf"
    by_suffix = _BY_SUFFIX.get(suffix)
    if by_suffix != "mail" and _HTML.match(opening):
        return "webpage"
    if by_suffix == "markdown":
        return by_suffix
    headers = _MAIL_HEADERS.match(opening)
    if headers and _MAIL_ONLY_HEADER.search(headers.group()):
        return "mail"
    if by_suffix:
        return by_suffix
    if opening.lstrip().startswith("<?xml"):
        return "markup"
    if re.match(r'\s*(?:\[\s*)?\{\s*"', opening):
        return "records"
    if _BINARY_DOCUMENT.fullmatch(suffix):
        from explorer.ingest.readers.decoding import decode

        try:
            decode(head)
        except Refusal:
            raise Refusal.damaged(Message("it does not begin as a {suffix} file does", suffix=suffix)) from None
    return "delimited" if suffix.startswith(".xls") else "plain"
