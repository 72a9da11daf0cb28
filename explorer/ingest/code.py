"""Python source as evidence: folder → file → class → function, with calls, imports, bases and tests.

A definition and the references that may mean it share the block of their last word, and meet when that is derived.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from explorer.code.module import UNKNOWN, Module, Reference, Unit, dotted, is_of_tests
from explorer.code.syntax import read_module
from explorer.code.targets import is_standard, meant
from explorer.ingest.gist import window_tokens
from explorer.ingest.links import stem_form
from explorer.ingest.structure import folders_above
from explorer.messages import Message
from explorer.model.evidence import (
    HEADING_JOINT,
    Document,
    DocumentEvidence,
    Findings,
    Mention,
    Name,
    NameUse,
    Passage,
    block_of,
    document_form,
    form_id,
)
from explorer.model.facts import Statement
from explorer.model.parsed import Parsed
from explorer.text import estimate_tokens, stable_id, trimmed

_REFERENCE, _MODULE, _TEST = "code_reference", "code_module", "test_function"
_TYPES = {"call": "calls", "import": "imports", "base": "inherits"}
_LONGEST_QUOTE = 500


def code_evidence(parsed: Parsed, path: str, stamp: str, container: str, chunk_size: int) -> DocumentEvidence:
    """Its findings are yet to be placed."""
    module, state, reason = read_module(path, parsed.text), parsed.state, parsed.reason
    if module.fault and not reason:
        line, cause = module.fault
        state = "partial"
        reason = Message("Line {line} cannot be parsed ({cause}), so calls may be missing.", line=line, cause=cause)
    file = PurePosixPath(path)
    label = "/".join(file.parts[-2 if file.stem == "__init__" else -1 :])
    document = Document(path, file.stem, state, reason, parsed.encoding, None, stamp, container, parsed.hidden)
    passages = tuple(_passages(module, chunk_size))
    return DocumentEvidence(
        document, module.text, (), passages, _findings(module, label), code=((0, len(module.text)),)
    )


def definition_form(path: str, name: str) -> str:
    """Also the id of the node of that class or function."""
    return form_id(f"code:{name.rpartition('.')[2]}", f"{path}:{name}")


def referred_definitions(uses: Sequence[NameUse]) -> Iterator[tuple[NameUse, str]]:
    """Each reference in these whole blocks that means one file, class or function, with the id of that node."""
    references, definitions = defaultdict(list), defaultdict(list)
    for use in uses:
        name = use.name
        if name.type == _REFERENCE:
            references[block_of(name.form)].append(use)
        elif name.type in (_MODULE, "class", "function", _TEST):
            definitions[block_of(name.form)].append((use.document, name.key, name.stands_for or name.form))
    for block, group in references.items():
        found = [(use, meant(tuple(use.name.key.split(".")), use.document, definitions[block])) for use in group]
        # If the folder is itself a package, no path has its name, and only its own imports tell what it hands on.
        handed_on = next((node for use, node in found if node and use.document == "__init__.py"), None)
        for use, node in found:
            if node := node or (handed_on if use.name.key.count(".") == 1 else None):
                yield use, node


def _findings(module: Module, label: str) -> Findings:
    path, own = module.path, dotted(module.path)
    file, opening = document_form(path), _quote(module, module.text.count("\n", 0, _first_word(module.text)) + 1)
    folders = folders_above(path, opening)
    names = {name.form: name for name in folders.names}
    names[file] = Name(file, path, label, "file", "document", 1, 1.0, (path,), stem_form(path), origin="structure")
    if own:
        form = form_id(f"code:{own[-1]}", path)
        names[form] = Name(form, "", "", _MODULE, "section", mentions=0, stands_for=file, origin="structure")
    mentions, statements = [], list(folders.statements)
    forms = {unit: definition_form(path, unit.name) for unit in module.units[1:]}
    here = {(*own, *unit.name.split(".")): form for unit, form in forms.items()}
    forms[module.units[0]] = file
    for unit in module.units:
        form = forms[unit]
        if unit.parent:
            kind, salience = _TEST if unit.is_test else unit.kind, 0.2 if unit.in_tests else 0.5
            spellings = (unit.own_name,)
            names[form] = Name(form, unit.name, unit.name, kind, "section", 1, salience, spellings, origin="structure")
            mentions.append(Mention(form, *(quote := _quote(module, unit.line))))
            statements.append(Statement(forms[unit.parent], "contains", form, *quote, origin="structure"))
        for reference in dict.fromkeys(unit.references):
            target = reference.target
            is_ours = target[: len(own)] == own if own else target in here
            if reference.kind == "use" or target[0] == UNKNOWN or (is_standard(target) and not is_ours):
                continue
            if not (other := here.get(target)):
                key = ".".join(target)
                other = form_id(f"code:{target[-1]}", key)
                names[other] = Name(other, key, "", _REFERENCE, "section", mentions=0, origin="structure")
            kind = _relation(unit, reference, is_here=target in here)
            statements.append(Statement(form, kind, other, *_quote(module, reference.line), origin="structure"))
    return Findings(tuple(names.values()), tuple(mentions), tuple(statements))


def _relation(unit: Unit, reference: Reference, *, is_here: bool) -> str:
    is_tested = unit.is_test and reference.kind == "call" and not (is_here or is_of_tests(reference.target))
    return "tests" if is_tested else _TYPES[reference.kind]


def _first_word(text: str) -> int:
    return len(text) - len(text.lstrip())


def _quote(module: Module, line: int) -> tuple[int, int]:
    start, end = trimmed(module.text, *module.span(line))
    return start, min(end, start + _LONGEST_QUOTE)


def _passages(module: Module, size: int) -> Iterator[Passage]:
    """None crosses the edge of a function, and a long one is cut between its lines."""
    for unit, numbers in groupby(range(1, module.units[0].end + 1), module.unit_at):
        headings = [module.path, *(each.name for each in _lineage(unit))]
        heading = HEADING_JOINT.join(headings)
        room = max(size // 2, size - estimate_tokens(heading))
        runs: list[tuple[int, int]] = []
        used = room
        for first, last in (module.span(number) for number in numbers if module.line(number)):
            for start in range(first, last, 2 * room):
                end = min(last, start + 2 * room)
                used += (tokens := window_tokens(module.text[start:end].strip()))
                if used > room or not runs:
                    runs, used = [*runs, (start, end)], tokens
                runs[-1] = runs[-1][0], end
        for start, end in runs:
            text = module.text[start:end]
            yield Passage(stable_id(module.path, start, end), module.path, start, end, None, heading, text)


def _lineage(unit: Unit) -> list[Unit]:
    return [*_lineage(unit.parent), unit] if unit.parent else []
