"""Which definition a dotted name means. The folder that was read may lie above the packages, or be one of them."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from explorer.code.module import UNKNOWN, Target, dotted

T = TypeVar("T")

_ROOTS = ("src", "lib")


def is_standard(target: Target) -> bool:
    return target[0] in sys.stdlib_module_names


def meant(target: Target, source: str, definitions: Iterable[tuple[str, str, T]]) -> T | None:
    """Each definition has its file, its name there, which is empty for the file itself, and what to return for it.

    `source` is the file that names the target. Equal candidates give none.
    """
    here = dotted(source)
    ranked: dict[tuple[str, str], tuple[tuple[int, int], T]] = {}
    for document, name, result in definitions if target[0] != UNKNOWN else ():
        own, module = tuple(name.split(".")) if name else (), dotted(document)
        written = target[: len(target) - len(own)]
        if (*written, *own) == target and (fit := _fit(written, module, here, is_file=not own)):
            ranked.setdefault((document, name), ((fit, _shared(module, here)), result))
    best = sorted(ranked.values(), key=lambda pair: pair[0], reverse=True)
    return best[0][1] if best and (len(best) == 1 or best[0][0] != best[1][0]) else None


def _fit(written: Target, module: Target, here: Target, *, is_file: bool) -> int:
    if written == module:
        return 4
    if written and is_standard(written):
        return 0
    for at in range(len(module) - len(written) + 1):
        root, is_whole = module[:at], at + len(written) == len(module)
        # `import yaml` does not mean some formats/yaml.py, unless that is beside or above the file that says so.
        is_root = not root or root[-1] in _ROOTS or here[:at] == root or len(written) > 1
        # A package hands on what its modules define.
        if module[at : at + len(written)] == written and is_root and (is_whole or not is_file):
            return 3 if is_whole else 1
    return 2 if module and written[1:] == module else 0


def _shared(one: Target, other: Target) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
