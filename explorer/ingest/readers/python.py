"""Python source under the code profile. The text is kept line for line, so that a trace's numbers hold."""

import io
from importlib.util import decode_source
from tokenize import detect_encoding

from explorer.ingest.readers.decoding import Decoded, decode
from explorer.ingest.readers.source import Source
from explorer.model.parsed import Block, Parsed


def read(source: Source) -> Parsed:
    data = source.whole_text()
    try:
        text, encoding, problem = decode(data) if b"\0" in data else _as_declared(data)
    except (SyntaxError, UnicodeError, LookupError):
        text, encoding, problem = decode(data)
    blocks = (Block("code", 0, len(text)),) if text.strip() else ()
    return Parsed(text, blocks, encoding=encoding, state="partial" if problem else "indexed", reason=problem)


def _as_declared(data: bytes) -> Decoded:
    return Decoded(decode_source(data), detect_encoding(io.BytesIO(data).readline)[0])
