#!/usr/bin/env python3
"""Run GraphRAG Explorer from a checkout, with nothing but Python installed.

    start.py [ARGS...]          install if need be, then run the product; no ARGS opens the window
    start.py test [ARGS...]     install every extra, then run all the checks; ARGS go to pytest
    start.py neo4j              start a throwaway Neo4j for tests

The virtual environment is kept in the user's cache folder, or where GRAPHRAG_EXPLORER_VENV says.
GRAPHRAG_EXPLORER_EXTRAS names optional features to install too, such as torch,mcp or all.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CHECKS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]
PYTEST = ["pytest", "--numprocesses=2", "--dist=loadgroup", "--no-loadscope-reorder"]


def environment_folder() -> Path:
    if chosen := os.environ.get("GRAPHRAG_EXPLORER_VENV"):
        return Path(chosen).resolve()
    if sys.platform == "darwin":
        cache = Path.home() / "Library" / "Caches"
    else:
        # On Windows too: the Microsoft Store's Python hides what it writes below AppData from other programs.
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "graphrag-explorer" / f"venv-{sys.version_info.major}.{sys.version_info.minor}"


def program(folder: Path, name: str) -> str:
    return str(folder / "Scripts" / f"{name}.exe" if sys.platform == "win32" else folder / "bin" / name)


def install(folder: Path, extras: str) -> None:
    """Does nothing if this checkout, with these requirements, is what was last installed."""
    fingerprint = hashlib.sha256(os.fsencode(CHECKOUT) + (CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()
    stamp, python = folder / "installed.txt", program(folder, "python")
    if Path(python).exists() and stamp.exists() and stamp.read_text().startswith(fingerprint + extras):
        return
    print(f"Installing into {folder}. The first time takes a minute or two.", file=sys.stderr, flush=True)
    if not (Path(python).exists() and Path(program(folder, "pip")).exists()):
        try:
            venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot make a virtual environment in {folder}: {error}\nOn Debian, install python3-venv.")
    stamp.unlink(missing_ok=True)
    command = [python, "-m", "pip", "install", "--disable-pip-version-check", "--editable", f".{extras}"]
    # Compiling every module takes a third of the time, and few are ever imported. Those are compiled on first use.
    command.append("--no-compile")
    if subprocess.call(command, cwd=CHECKOUT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's reason is above. Run this again to retry.")
    stamp.write_text(fingerprint + extras)


def run_checks(folder: Path, pytest_arguments: list[str]) -> int:
    failed = []
    for name, *arguments in [*CHECKS, [*PYTEST, *pytest_arguments]]:
        print("+", name, *arguments, file=sys.stderr, flush=True)
        if subprocess.call([program(folder, name), *arguments], cwd=CHECKOUT):
            failed.append(name)
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"GraphRAG Explorer needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["neo4j"]:
        import neo4j_server

        del sys.argv[1]
        return neo4j_server.main()
    folder = environment_folder()
    # With this set, each process would compile all that it imports again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments[:1] == ["test"]:
        install(folder, "[all,test]")
        return run_checks(folder, arguments[1:])
    extras = os.environ.get("GRAPHRAG_EXPLORER_EXTRAS")
    install(folder, f"[{extras}]" if extras else "")
    command = [program(folder, "graphrag-explorer"), *arguments]
    if sys.platform != "win32":
        # Taking this process's place lets signals reach the product.
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
