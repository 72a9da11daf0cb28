"""Where a file lies on this machine tells of its user, and is of no use to anyone else."""

import re
from pathlib import Path

_ROOT = r"(?<![\w:/\\.~])(?:file:/+(?:[A-Za-z]:)?|[A-Za-z]:|\\|~)?"
_FOLDERS = re.compile(_ROOT + r"[/\\](?:[^\s/\\:'\"<>|](?:[^\n/\\:'\"<>|]*[^\s/\\:'\"<>|])?[/\\]+)+")


def without_folders(text: str) -> str:
    """The text with each absolute path cut down to its last part."""
    return _FOLDERS.sub("", text)


def without_home(text: str) -> str:
    """For prose, where most things that look like paths are not local: only the user's own folder is taken out."""
    try:
        home = Path.home()
    except RuntimeError:
        return text
    if home == home.parent:
        return text
    return re.sub(rf"(?<!\w)(?:{re.escape(str(home))}|{re.escape(home.as_posix())})(?![\w-])", "~", text)
