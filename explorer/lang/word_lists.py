"""Word lists written as plain text, for the vocabularies of all three languages."""

from collections.abc import Callable


def listed(text: str) -> frozenset[str]:
    """Entries are parted by white space, and an underscore is a space inside one."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def by_word(**groups: str) -> dict[str, str]:
    return {word: group for group, text in groups.items() for word in listed(text)}


def lettered(alphabet: str) -> Callable[[int], str]:
    """Numbers as a word processor letters them: a, b, …, aa, bb."""

    def write(number: int) -> str:
        rounds, index = divmod(number - 1, len(alphabet))
        return alphabet[index] * (rounds + 1) if number < 800 else str(number)

    return write
