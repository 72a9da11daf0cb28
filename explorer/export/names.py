"""A node's name in the reader's script, where the documents give it one."""

from collections.abc import Collection

from explorer.lang import language_of
from explorer.model.graph import Node
from explorer.store.protocol import Store
from explorer.text import words


def names_by_language(store: Store, node: Node, languages: Collection[str]) -> dict[str, str]:
    """Only aliases are chosen, so a node that has passed the gate gets no name that it withholds."""
    wanted = set(languages) - {language_of(node.name).code}
    aliases = [alias for alias in node.aliases if language_of(alias).code in wanted]
    if node.role != "entity" or not aliases:
        return {}
    dictionary_forms = {use.name.name for use in store.derivation.uses(node.id)}
    length = len(words(node.name))

    def fitness(alias: str) -> tuple[bool, int]:
        return alias in dictionary_forms, min(len(words(alias)), length)

    # A surname alone would tell less than the whole name in another script.
    whole = (alias for alias in aliases if node.type != "person" or len(words(alias)) >= min(length, 2))
    names: dict[str, str] = {}
    for alias in sorted(whole, key=fitness, reverse=True):
        names.setdefault(language_of(alias).code, alias)
    return names
