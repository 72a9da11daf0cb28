"""What a correction is made for: a name as particular documents use it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict

from explorer.model.evidence import NameUse, Role, block_of
from explorer.text import stable_id

DOCUMENTS_FOR_EACH_FORM = 4
_MOST_FORMS = 6


class Spot(BaseModel):
    """Where a name stood in a text, as fingerprints, so that a deleted document's words do not stay here.

    A quote is a sentence, and the first and last of its letters that the name took. `context` tells a section or an
    item from others with the same `words`; it is empty if there were none.
    """

    model_config = ConfigDict(frozen=True)

    role: Role
    type: str
    words: str
    quotes: tuple[tuple[str, int, int], ...] = ()
    context: tuple[str, ...] = ()


class Use(BaseModel):
    """One form in one document. The `main` uses are those of the name that tells the thing best.

    A form lasts only as long as the document's evidence. When that is replaced, the use is *loose*, and has its `spot`
    until the same words are found again.
    """

    model_config = ConfigDict(frozen=True)

    document: str
    form: str
    main: bool = True
    spot: Spot | None = None


class Anchor(BaseModel):
    """A node, by its evidence. `forms` mean it in any document that gives it no other `identifiers`. A namesake has
    no forms, and a tag has only its `id`.

    `id` and `name` are the node's when it was corrected. The last replay tells whether it is `placed`, and the `node`
    that it ended in after later corrections, or "" for none.
    """

    model_config = ConfigDict(frozen=True)

    id: str
    name: str = ""
    uses: tuple[Use, ...] = ()
    forms: tuple[str, ...] = ()
    identifiers: tuple[tuple[str, str], ...] = ()
    placed: bool = True
    node: str = ""

    @property
    def is_tag(self) -> bool:
        return not (self.uses or self.forms)

    @property
    def bound(self) -> list[Use]:
        return [use for use in self.uses if not use.spot]

    @property
    def blocks(self) -> set[str]:
        ids = [self.id] if self.is_tag else [*self.forms, *(use.form for use in self.bound)]
        return {block_of(id) for id in (*ids, self.node) if id}


def main_form(uses: Sequence[NameUse]) -> str:
    """A person's fullest name, or else the commonest one. Never an abbreviation, which other things may have too."""
    named = [use.name for use in uses if use.name.mentions] or [use.name for use in uses]
    short = {name.form for name in named if name.stands_for and name.role == "entity"}
    counts = Counter(name.form for name in named)
    is_person = 2 * sum(name.type == "person" for name in named) > len(named)

    def merit(form: str, name: str) -> tuple[bool, int, int, int, str]:
        return form not in short, len(name.split()) if is_person else 0, counts[form], len(name), form

    return max(named, key=lambda name: merit(name.form, name.name)).form


def identifiers_of(uses: Sequence[NameUse]) -> tuple[tuple[str, str], ...]:
    """Schemes and hashes."""
    return tuple(sorted({(each.scheme, stable_id(each.canonical)) for use in uses for each in use.name.identifiers}))


def anchor_of(id: str, name: str, uses: Sequence[NameUse], *, has_namesake: bool = False) -> Anchor:
    """A few uses of each form are enough, since a replay adds others as their documents go."""
    uses = [use for use in uses if use.name.mentions]
    if not uses or uses[0].name.role == "tag":
        return Anchor(id=id, name=name, node=id)
    main = main_form(uses)
    documents = defaultdict(list)
    for use in sorted(uses):
        documents[use.name.form].append(use.document)
    forms = sorted(documents, key=lambda form: (form != main, -len(documents[form]), form))[:_MOST_FORMS]
    kept = tuple(
        Use(document=document, form=form, main=form == main)
        for form in forms
        for document in documents[form][:DOCUMENTS_FOR_EACH_FORM]
    )
    # The form of a document or of its parts comes from its path, where another file may come to lie.
    by_name = uses[0].name.role == "entity" and not has_namesake
    return Anchor(
        id=id, name=name, uses=kept, forms=(main,) if by_name else (), identifiers=identifiers_of(uses), node=id
    )


def anchor_of_part(id: str, name: str, uses: Iterable[NameUse], forms: Iterable[str]) -> Anchor:
    """What a split takes: all of these uses, and any later ones of these forms."""
    kept = tuple(Use(document=use.document, form=use.name.form) for use in sorted(uses))
    return Anchor(id=id, name=name, uses=kept, forms=tuple(sorted(forms)), node=id)
