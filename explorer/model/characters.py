"""Strings that cannot be encoded as they are."""


def well_formed(text: str) -> str:
    """JSON and damaged files can carry half of a surrogate pair, which no file, server or tokenizer takes."""
    return text.encode("utf-8", "replace").decode()


def typed(text: str) -> str:
    """Under a non-UTF-8 locale, an argument or a file's name in UTF-8 arrives as escaped bytes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
