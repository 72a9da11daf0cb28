"""Files that are not read although they could be: clutter, secrets, and what this program wrote itself."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from explorer.ingest.readers.source import Refusal
from explorer.settings import PRODUCT_NAME

_CLUTTER = re.compile(
    r"(?:\.|~\$).*|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules|\$recycle\.bin|system volume information"
    # Workspaces: ours, and the files of a fast-graphrag working directory.
    r"|.*\.graph(?:-wal|-shm|-journal|\.lock)?|graph_igraph_data\.pklz|\w+_(?:kv|blob)_data\.pkl|entities_hnsw_.*"
    r"|graphrag_arguments\.json",
    re.IGNORECASE | re.DOTALL,
)
_SETTINGS_ENDING = r"(?:\.(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|bak))*"
_SECRET_NAME = re.compile(
    r"id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?(?:\.bak|\.old)?|_?netrc|htpasswd|pgpass\.conf|kubeconfig"
    r"|.*\.(?:env(?:\.(?:local|prod\w*|dev\w*|staging|bak))?|pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx?|ovpn|keytab)"
    r"|.*\.(?:tfvars|tfstate)|(?:.*[._ -])?(?:credentials|access_?keys)\.csv"
    rf"|(?:.*[._-])?(?:credentials|secrets?|api[_-]?keys?){_SETTINGS_ENDING}"
    r"|(?:client[_-]secret|service[_-]?account).*\.json|token\.json|(?:credentials|passwords?|api[_-]?keys?)\.txt",
    re.IGNORECASE,
)
_SECRET_CONTENT = re.compile(
    r"\A\s*(?:-----BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-|AGE-SECRET-KEY-|\[[\w -]+\]\s+aws_access_key_id)"
    r'|\A\s*\{.*"private_key"\s*:\s*"-----BEGIN',
    re.DOTALL,
)
_OPENING_BYTES = 4096
_OUR_EXPORT = re.compile(
    r'\A\{\s*"format":\s*\d+,.{0,500}?"documents":\s*\['
    r'|\A"?id\W+label\W+type\W+aliases\W+mentions\W|\A"?source\W+target\W+source_name\W+label\W'
    rf'|<meta name="generator" content="{PRODUCT_NAME}|\A\s*(?:<\?xml[^>]*>\s*)?<!--[^>]*{PRODUCT_NAME}'
    rf"|\A.?PNG.*tEXtSoftware\0?{PRODUCT_NAME}"
    r'|<(?:graphml|gexf)\b(?=.*(?:attr\.name|title)="mentions")(?=.*(?:attr\.name|title)="importance")',
    re.DOTALL,
)


def is_clutter(name: str) -> bool:
    """Such files and folders are not even listed."""
    return bool(_CLUTTER.fullmatch(name))


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


def is_our_file(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as package, suppress(KeyError):
            return f">{PRODUCT_NAME}<".encode() in package.read("docProps/core.xml")
    with path.open("rb") as file:
        return bool(_OUR_EXPORT.search(file.read(_OPENING_BYTES).decode("utf-8-sig", "replace")))


def own_file_refusal() -> Refusal:
    """Read again, it would double the documents and bring deleted text back."""
    return Refusal("empty", "Skipped: this program wrote it from the documents.")


def refuse_if_skipped(name: str, opening: str) -> None:
    if is_secret_name(name) or _SECRET_CONTENT.match(opening):
        raise Refusal(
            "unsupported", "Skipped: it looks like a key or a credentials file. If it is a document, rename it."
        )
    if _OUR_EXPORT.search(opening):
        raise own_file_refusal()
