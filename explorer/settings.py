"""Where the application keeps its own files."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs

APP_NAME = "graphrag-explorer"
PRODUCT_NAME = "GraphRAG Explorer"
DEFAULT_EMBEDDING_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
SMALLEST_CHUNK, LARGEST_CHUNK = 32, 8000


def app_folder(kind: Literal["config", "data", "cache", "log"]) -> Path:
    """The platform's usual folder, or one below GRAPHRAG_EXPLORER_HOME when that is set. It is made if it can be."""
    if home := os.environ.get("GRAPHRAG_EXPLORER_HOME"):
        folder = Path(home) / kind
    else:
        folder = getattr(platformdirs.PlatformDirs(APP_NAME, appauthor=False), f"user_{kind}_path")
    # Asking only reads the settings, so it must work in a home that cannot be written to.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def installation_id() -> str:
    """Tells this user on this machine from others who share a workspace. It is random, and made at first use."""
    file = app_folder("config") / "installation-id"
    if not file.exists():
        from filelock import FileLock

        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                draft = file.with_suffix(".new")
                draft.write_text(secrets.token_hex(8), encoding="ascii")
                draft.replace(file)
    return file.read_text(encoding="ascii").strip()


def samples_folder() -> Path:
    """The samples are inside an installed package, and beside the package in a checkout."""
    package = Path(__file__).parent
    return package / "samples" if (package / "samples").is_dir() else package.parent / "samples"
