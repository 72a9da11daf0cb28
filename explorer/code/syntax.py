"""Source text to a `Module`. A name is followed as far as its own file tells."""

import ast
import builtins
import keyword
import re
import warnings
from collections import ChainMap, defaultdict
from collections.abc import Iterator, MutableMapping
from pathlib import PurePosixPath

from explorer.code.module import UNKNOWN, Module, Reference, Step, Target, Unit, dotted

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Scope = MutableMapping[str, Target | None]
"""What each name stands for; None for a variable of which nothing is known."""

_BODIES = ("body", "handlers", "cases", "orelse", "finalbody")
_HEAD = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_NOT_CODE = re.compile(r"(?s)(\"\"\"|''').*?\1|\"[^\"\n]*\"|'[^'\n]*'|#[^\n]*")
_CALL = re.compile(r"(\.?)\b([^\W\d]\w*)\(")


def read_module(path: str, text: str) -> Module:
    """What this Python cannot parse, being broken or newer, is outlined by its indents."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Reader(Module(path, text)).read(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fault = getattr(error, "lineno", None) or 1, getattr(error, "msg", None) or type(error).__name__
        return _by_indents(Module(path, text, fault=fault))


class _Reader:
    def __init__(self, module: Module) -> None:
        self._module, self._name = module, dotted(module.path)
        self._starred: list[Target] = []
        self._bases: dict[Target, list[Target]] = {}
        self._members: dict[Target, Target] = {}
        """What a class's methods, and the attributes of a known type, stand for."""

    def read(self, tree: ast.Module) -> Module:
        scope: _Scope = {}
        self._bind(tree, scope, self._name)
        self._note_classes(tree, scope, self._name)
        self._read_body(tree, self._module.units[0], scope)
        return self._module

    def _bind(self, holder: ast.AST, scope: _Scope, home: Target | None) -> None:
        """The names that a body gives values to. Those of a module have a `home`, where other files reach them."""
        types: defaultdict[str, set[Target]] = defaultdict(set)
        for node in _statements(holder, into_definitions=home is None):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    parts = tuple(alias.name.split("."))
                    scope[alias.asname or parts[0]] = parts if alias.asname else parts[:1]
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    if alias.name == "*":
                        self._starred.append(self._origin(node))
                    else:
                        scope[alias.asname or alias.name] = (*self._origin(node), alias.name)
            elif isinstance(node, _Function | ast.ClassDef):
                scope[node.name] = None if home is None else (*home, node.name)
            else:
                for name in (n for n in _head(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)):
                    if home is None:
                        scope[name.id] = given = self._type_given(node, name, scope)
                        types[name.id].update([given] if given else ())
                    else:
                        scope.setdefault(name.id, (*home, name.id))
            if home is None:
                scope.update(dict.fromkeys(_inner_names(node)))
        # A function has one scope for all its lines, so a name that changes its type has none.
        scope.update({name: None for name, own in types.items() if len(own) > 1})

    def _origin(self, node: ast.ImportFrom) -> Target:
        is_package = PurePosixPath(self._module.path).stem == "__init__"
        above = self._name[: max(0, len(self._name) + is_package - node.level)] if node.level else ()
        return (*above, *(node.module.split(".") if node.module else ()))

    def _note_classes(self, holder: ast.AST, scope: _Scope, home: Target) -> None:
        for node in (node for node in _statements(holder) if isinstance(node, ast.ClassDef)):
            name = (*home, node.name)
            self._bases[name] = [base for each in node.bases if (base := self._type(each, scope)) and base != name]
            methods = [each for each in _statements(node) if isinstance(each, _Function)]
            for method in methods:
                own = ChainMap(self._parameters(method, scope), scope)
                for statement in _statements(method):
                    match statement:
                        case (
                            ast.Assign(targets=[ast.Attribute(value=ast.Name(id="self")) as held])
                            | ast.AnnAssign(target=ast.Attribute(value=ast.Name(id="self")) as held)
                        ) if given := self._type_given(statement, held, own):
                            self._members.setdefault((*name, held.attr), given)
            self._members |= {(*name, method.name): (*name, method.name) for method in methods}
            self._note_classes(node, scope, name)

    def _read_body(self, holder: ast.AST, unit: Unit, scope: _Scope) -> None:
        is_function = unit.kind == "function"
        for node in _statements(holder, into_definitions=is_function):
            if isinstance(node, _Function | ast.ClassDef) and not is_function:
                self._read_definition(node, unit, scope)
            else:
                unit.steps.append(self._step(node, scope))

    def _read_definition(self, node: _Function | ast.ClassDef, parent: Unit, scope: _Scope) -> None:
        name = node.name if parent.kind == "file" else f"{parent.name}.{node.name}"
        start = min(each.lineno for each in (node, *node.decorator_list))
        lines = start, node.lineno, node.body[0].lineno, node.end_lineno or node.lineno
        unit = Unit(parent.document, name, "class" if isinstance(node, ast.ClassDef) else "function", *lines, parent)
        self._module.units.append(unit)
        unit.steps.append(self._step(node, scope))
        if not isinstance(node, ast.ClassDef):
            own = self._parameters(node, scope)
            unit.parameters = tuple(own)
            if parent.kind == "class" and unit.parameters[:1] in (("self",), ("cls",)):
                own[unit.parameters[0]] = (*self._name, *parent.name.split("."))
            scope = ChainMap(own, scope)
            self._bind(node, scope, None)
        self._read_body(node, unit, scope)

    def _parameters(self, node: _Function, scope: _Scope) -> _Scope:
        given = node.args
        listed = (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg)
        return {each.arg: self._type(each.annotation, scope) for each in listed if each}

    def _step(self, node: ast.AST, scope: _Scope) -> Step:
        head = list(_head(node))
        called = {each.func for each in head if isinstance(each, ast.Call)} | set(getattr(node, "decorator_list", ()))
        bases = set(getattr(node, "bases", ()))
        references = [
            Reference(target, each.end_lineno or 1, "base" if each in bases else "call" if each in called else "use")
            for each in head
            if isinstance(each, ast.Name | ast.Attribute) and isinstance(each.ctx, ast.Load)
            for target in self._targets(each, scope)
        ]
        if isinstance(node, ast.Import):
            references += [Reference(tuple(alias.name.split(".")), alias.lineno, "import") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = self._origin(node)
            references += [Reference(origin, node.lineno, "import")] if origin else []
            references += [Reference((*origin, a.name), a.lineno, "import") for a in node.names if a.name != "*"]
        names = [each for each in head if isinstance(each, ast.Name)]
        # A bare call, or an assignment to a part, may change whatever it is given.
        changes = isinstance(node, ast.Expr) or any(
            isinstance(each, ast.Attribute | ast.Subscript) and not isinstance(each.ctx, ast.Load) for each in head
        )
        writes = {name.id for name in names if changes or not isinstance(name.ctx, ast.Load)}
        writes |= {node.name} if isinstance(node, _Function | ast.ClassDef) else set()
        lines = [n for each in head for n in (getattr(each, "lineno", 0), getattr(each, "end_lineno", 0)) if n]
        first = min([getattr(node, "lineno", None) or min(lines), *lines])
        end = getattr(node, "end_lineno", None) or max(lines)
        last = max([first, *lines]) if hasattr(node, "body") or hasattr(node, "cases") else end
        reads, is_loop = frozenset(name.id for name in names), isinstance(node, ast.For | ast.AsyncFor | ast.While)
        return Step(first, last, end, tuple(references), reads, frozenset(writes), is_loop)

    def _targets(self, node: ast.Name | ast.Attribute, scope: _Scope) -> list[Target]:
        if isinstance(node, ast.Name) and node.id not in scope and not hasattr(builtins, node.id):
            return [(*origin, node.id) for origin in self._starred]
        return [target] if (target := self._meaning(node, scope)) else []

    def _meaning(self, node: ast.expr | None, scope: _Scope) -> Target | None:
        match node:
            case ast.Name(id=name):
                is_starred = len(self._starred) == 1 and not hasattr(builtins, name)
                return scope.get(name, (*self._starred[0], name) if is_starred else None)
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                bases = self._bases.get(scope.get("self") or scope.get("cls") or ())
                return self._member(bases[0], name) if bases else None
            case ast.Attribute(value=receiver, attr=name):
                return self._member(self._meaning(receiver, scope) or (UNKNOWN,), name)
            case ast.Call(func=callee):
                return self._type(callee, scope)
        return None

    def _member(self, holder: Target, name: str) -> Target:
        """Looked up through the bases in this file, and then in the first base from another."""
        line = [holder]
        for each in line:
            if found := self._members.get((*each, name)):
                return found
            line += [base for base in self._bases.get(each, ()) if base not in line]
        return (*next((each for each in line if each not in self._bases), holder), name)

    def _type(self, node: ast.expr | None, scope: _Scope) -> Target | None:
        """Only its capital letter tells a class of another file from a function."""
        if isinstance(node, ast.Subscript) and self._meaning(node.value, scope) == ("typing", "Optional"):
            return self._type(node.slice, scope)
        if isinstance(node, ast.BinOp | ast.Subscript):
            node = node.left if isinstance(node, ast.BinOp) else node.value
        target = self._meaning(node, scope)
        if target and target[0] == "typing":  # `Any` and `Union` tell nothing of whose methods are called.
            return None
        return target if target and (target in self._bases or target[-1].lstrip("_")[:1].isupper()) else None

    def _type_given(self, statement: ast.AST, to: ast.expr, scope: _Scope) -> Target | None:
        match statement:
            case ast.AnnAssign(target=target, annotation=annotation) if target is to:
                return self._type(annotation, scope)
            case ast.Assign(targets=[target], value=ast.Call() | ast.Name() as value) if target is to:
                return self._type(value, scope)
        return None


def _statements(holder: ast.AST, *, into_definitions: bool = False) -> Iterator[ast.AST]:
    """In the order of the text, with those inside conditions, loops and handlers."""
    for part in _BODIES:
        for node in getattr(holder, part, ()):
            yield node
            if into_definitions or not isinstance(node, _Function | ast.ClassDef):
                yield from _statements(node, into_definitions=into_definitions)


def _head(node: ast.AST) -> Iterator[ast.AST]:
    """All of a statement but the statements in it."""
    for part, value in ast.iter_fields(node):
        for child in () if part in _BODIES else value if isinstance(value, list) else [value]:
            yield from ast.walk(child) if isinstance(child, ast.AST) else ()


def _inner_names(statement: ast.AST) -> Iterator[str]:
    """The parameters of its lambdas or of the function that it defines, and what a handler or a pattern catches."""
    for node in (statement, *_head(statement)):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
            yield node.name


def _by_indents(module: Module) -> Module:
    code = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), module.text)
    own, opened = dotted(module.path), [(-1, module.units[0])]
    for number, line in enumerate(code.split("\n"), 1):
        if not (words := line.strip()):
            continue
        indent = len(line) - len(line.lstrip())
        while opened[-1][0] >= indent and words[0] not in ")]}":
            opened.pop()
        unit, head = opened[-1][1], _HEAD.match(words)
        if head and unit.kind != "function":
            name = head[2] if unit.kind == "file" else f"{unit.name}.{head[2]}"
            lines = number, number, number + 1, number
            unit = Unit(module.path, name, "class" if head[1] == "class" else "function", *lines, unit)
            module.units.append(unit)
            opened.append((indent, unit))
        for _, around in opened[1:]:
            around.end = number
        calls = (
            Reference((UNKNOWN, name) if dot else (*own, name), number, "call")
            for dot, name in _CALL.findall(words[head.end() if head else 0 :])
            if dot or not (hasattr(builtins, name) or keyword.iskeyword(name))
        )
        names = frozenset(re.findall(r"\w+", words))
        unit.steps.append(Step(number, number, number, tuple(calls), names, names))
    return module
