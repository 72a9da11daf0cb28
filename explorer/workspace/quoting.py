"""The quote that a user means by a file's name and some of its words."""

from explorer.errors import InputError
from explorer.lang.verbatim import find_all
from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.store.protocol import Store
from explorer.text import shortened


def quote_in(store: Store, document: str, words: str) -> Quote:
    """`document` is a path or its end. A place that the file shows comes first, and then one spelt just so."""
    meant = document_named(store, document)
    if not words.strip():
        raise InputError("A quote cannot be empty.")
    for text in store.evidence.texts([meant.path]):
        if spans := find_all(text.text, words):
            return text.quote(*min(spans, key=lambda at: (meant.hides(*at), text.text[slice(*at)] != words)))
    raise InputError("{file} does not have the words “{words}”.", file=meant.path, words=shortened(words, 80))


def document_named(store: Store, name: str) -> Document:
    ledger, name = store.evidence.documents(), name.replace("\\", "/").removeprefix("./")
    found = [each for each in ledger if each.path == name] or [d for d in ledger if d.path.endswith(f"/{name}")]
    if not found:
        raise InputError("No document with text has the path {path}. `status` lists them.", path=name)
    if len(found) > 1:
        raise InputError("Several documents are called {name}: {paths}.", name=name, paths=[d.path for d in found[:5]])
    return found[0]
