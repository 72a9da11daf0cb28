"""Takes anchors off a document's evidence before it is replaced, and finds their words in what follows it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from explorer.edits.anchors import DOCUMENTS_FOR_EACH_FORM, Spot, Use
from explorer.edits.edit import Edit
from explorer.lang.fingerprints import Sentence, fingerprint, fingerprinted_sentences, letters
from explorer.lang.found import CONCEPT
from explorer.model.evidence import DocumentEvidence, Mention, Name
from explorer.text import stable_id

_MOST_QUOTES = 4
_Match = tuple[int, int]


class Spots:
    """Where the names of one document stand."""

    def __init__(self, evidence: DocumentEvidence) -> None:
        self.path, self._text, self._findings = evidence.document.path, evidence.text, evidence.findings
        self._names = {name.form: name for name in evidence.findings.names if name.mentions and name.role != "tag"}
        self._mentions: defaultdict[str, list[Mention]] = defaultdict(list)
        for mention in evidence.findings.mentions:
            self._mentions[mention.form].append(mention)

    def spot(self, form: str) -> Spot | None:
        if not (name := self._names.get(form)):
            return None
        if name.role != "entity":
            words = fingerprint(name.name)
            context = self._context(name) if len(self._parts[words]) > 1 else ()
            return Spot(role=name.role, type=name.type, words=words, context=context)
        # Only its fullest spelling: "Mercer" may be another man after an edit.
        spelt = {mention: letters(self._said(mention)) for mention in self._mentions[form]}
        fullest = max(spelt.values(), key=len, default=name.name)
        quotes = [self._quote(mention) for mention in spelt if spelt[mention] == fullest][:_MOST_QUOTES]
        return Spot(role="entity", type=name.type, words=fingerprint(fullest), quotes=tuple(quotes))

    def matches(self, spot: Spot, old_form: str) -> dict[str, _Match]:
        """The forms that may be what stood at the spot. A greater match is a better one."""
        if spot.role == "document":
            return {name.form: (0, 0) for name in self._names.values() if name.role == "document"}
        if spot.role != "entity":
            parts = [p for p in self._parts[spot.words] if not spot.context or self._context(p)[0] == spot.context[0]]
            return {p.form: (len(set(spot.context) & set(self._context(p))), p.role == spot.role) for p in parts}
        quoted = Counter(form for quote in spot.quotes for form in self._forms_at(quote, spot.type))
        alike = self._forms_spelt[spot.words] | ({old_form} & self._names.keys())
        return {form: (quoted[form], (form in alike) + (form == old_form)) for form in {*quoted, *alike}}

    def _forms_at(self, quote: tuple[str, int, int], type: str) -> set[str]:
        """A name may gain or lose a word, unlike a term: "Agreement" is not "Entire Agreement". Nor is the place
        "Bergen" the body "Bergen Port Authority"."""
        sentence, first, last = quote
        forms = set()
        for mention in self._mentions_in[sentence]:
            _, start, end = self._quote(mention)
            shared, sizes = min(last, end) - max(first, start), (last - first, end - start)
            now = self._names[mention.form].type
            needed = max(sizes) if now == CONCEPT else (min(sizes) if now == type else max(sizes)) / 2
            if shared >= needed:
                forms.add(mention.form)
        return forms

    def _context(self, part: Name) -> tuple[str, ...]:
        """The headings above it, its place among its twins there, and the sentences on either side."""
        outline = self._outline(part.form)
        twins = [twin.form for twin in self._parts[fingerprint(part.name)] if self._outline(twin.form) == outline]
        context = [stable_id("under", outline), stable_id("twin", outline, twins.index(part.form))]
        for mention in self._mentions[part.form][:1]:
            before, after = self._index_at(mention.start) - 1, self._index_at(mention.end - 1) + 1
            sides = {"after": self._sentences[before : before + 1], "before": self._sentences[after : after + 1]}
            context += [stable_id(side, [each.fingerprint for each in near]) for side, near in sides.items()]
        return tuple(context)

    def _outline(self, form: str) -> list[str]:
        above = []
        while (form := self._parents.get(form, "")) in self._parents:
            above.append(letters(self._names[form].name))
        return above

    def _quote(self, mention: Mention) -> tuple[str, int, int]:
        sentence = self._sentence_of(mention)
        first = len(letters(self._text[sentence.start : mention.start]))
        return sentence.fingerprint, first, first + len(letters(self._said(mention)))

    def _said(self, mention: Mention) -> str:
        return self._text[mention.start : mention.end]

    def _sentence_of(self, mention: Mention) -> Sentence:
        return self._sentences[self._index_at(mention.start)] if self._sentences else Sentence(0, 0, "", 0)

    def _index_at(self, offset: int) -> int:
        return max(0, bisect_right(self._sentences, offset, key=lambda sentence: sentence.start) - 1)

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return fingerprinted_sentences(self._text)

    @cached_property
    def _parents(self) -> dict[str, str]:
        return {
            s.object: s.subject for s in self._findings.statements if s.type == "contains" and s.origin == "structure"
        }

    @cached_property
    def _parts(self) -> defaultdict[str, list[Name]]:
        """The document, its sections and its items, by their words."""
        parts = defaultdict(list)
        for name in self._names.values():
            if name.role != "entity":
                parts[fingerprint(name.name)].append(name)
        return parts

    @cached_property
    def _entity_mentions(self) -> list[Mention]:
        return [m for name in self._names.values() if name.role == "entity" for m in self._mentions[name.form]]

    @cached_property
    def _forms_spelt(self) -> defaultdict[str, set[str]]:
        forms = defaultdict(set)
        for words, form in {(self._said(mention), mention.form) for mention in self._entity_mentions}:
            forms[fingerprint(words)].add(form)
        return forms

    @cached_property
    def _mentions_in(self) -> defaultdict[str, list[Mention]]:
        mentions = defaultdict(list)
        for mention in self._entity_mentions:
            mentions[self._sentence_of(mention).fingerprint].append(mention)
        return mentions


def found_again(use: Use, successor: Spots | None, parts: Sequence[Spots]) -> list[Use]:
    """What a loose use is in its document's `successor`, and in the `parts` of it that are now documents of their own.

    An entity may be in each of them, and the best match comes first. A section or an item is in one place, or in doubt.
    """
    assert use.spot
    heirs = [*filter(None, [successor]), *(parts if use.spot.role != "document" else ())]
    found = [[(match, heir.path, form) for form, match in heir.matches(use.spot, use.form).items()] for heir in heirs]
    if use.spot.role == "entity":
        best = sorted((max(matches) for matches in found if matches), reverse=True)
    else:
        best = sorted((match for matches in found for match in matches), reverse=True)[:2]
        best = [] if len(best) == 2 and best[0][0] == best[1][0] else best[:1]
    return [Use(document=path, form=form, main=use.main) for _, path, form in best]


def loosened(edit: Edit, spots: Spots, label: str) -> Edit:
    """With its uses in that document loose. They wait under `label`, since the path may pass to another file."""

    def loosen(use: Use) -> list[Use]:
        spot = use.spot or spots.spot(use.form)
        return [use.model_copy(update={"document": label, "spot": spot}) if spot else use]

    return _with_uses(edit, spots.path, loosen)


def placed(edit: Edit, label: str, successor: Spots | None, parts: Sequence[Spots]) -> Edit:
    """With the uses that wait under `label` bound again. One that is not found waits for the successor to change."""

    def place(use: Use) -> list[Use]:
        found = found_again(use, successor, parts)
        waiting = use.model_copy(update={"document": successor.path}) if successor else use
        return (found if edit.kind == "split" else found[:DOCUMENTS_FOR_EACH_FORM]) or [waiting]

    return _with_uses(edit, label, place)


def _with_uses(edit: Edit, document: str, change: Callable[[Use], list[Use]]) -> Edit:
    anchors = []
    for anchor in edit.nodes:
        pairs = [(old, new) for old in anchor.uses for new in (change(old) if old.document == document else [old])]
        respelt = {new.form for old, new in pairs if old.form in anchor.forms}
        forms = respelt | (set(anchor.forms) - {use.form for use in anchor.uses})
        uses = tuple(dict.fromkeys(new for _, new in pairs))
        anchors.append(anchor.model_copy(update={"uses": uses, "forms": tuple(sorted(forms))}))
    return edit.model_copy(update={"nodes": tuple(anchors)})
