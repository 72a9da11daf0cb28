"""Word lists written as plain text, for the vocabularies of all three languages."""


def listed(text: str) -> frozenset[str]:
    """Entries are parted by white space, and an underscore is a space inside one."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def by_word(**groups: str) -> dict[str, str]:
    return {word: group for group, text in groups.items() for word in listed(text)}
