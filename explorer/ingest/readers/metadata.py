"""Titles, tags and dates as programs write them, kept only when they can be trusted."""

import datetime
import re

from explorer.lang import ANY

_PLACEHOLDER = re.compile(
    rf"^(?:microsoft (?:office )?(?:word|powerpoint|excel)\b|{ANY.documents.untitled}|[a-z]:\\|/|[\W\d_]*$"
    rf"|(?:powerpoint |word )?{ANY.documents.default_title}(?: powerpoint)?[ \d]*$)"
    r"|\.(?:docx?|rtf|odt|pdf|pptx?|xlsx?|tex|dvi|indd|qxd|qxp|cdr|html?|txt|ps|tiff?|jpe?g|png)$|\ufffd|[À-ÿ]{4}",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[^\d\s](\d{1,2})[^\d\s](\d{1,2})")
_DAY_FIRST = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})")


def trusted_title(title: str | None) -> str:
    title = " ".join((title or "").split())
    return "" if len(title) > 300 or _PLACEHOLDER.search(title) else title


def shown_title(title: str | None, text: str) -> str:
    """A title from file properties, if the opening text bears it out. Files copied from others keep a stale one."""
    title = trusted_title(title)
    return title if title.casefold() in " ".join(text[:3000].split()).casefold() else ""


def iso_date(value: object) -> str | None:
    """YYYY-MM-DD, or None for a form that could mean two days, such as 01/02/2024."""
    written = str(value or "").strip()
    if found := _YEAR_FIRST.match(written):
        year, month, day = found.groups()
    elif found := _DAY_FIRST.match(written):
        day, month, year = found.groups()
    else:
        return None
    try:
        return datetime.date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None


def created_on(value: object) -> str | None:
    """The day in a file's properties. Programs that have no clock write the start of an epoch."""
    day = iso_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", str(value or "")))
    return day if day and day > "1980-01-02" else None


def split_tags(value: object) -> list[str]:
    """Tags from a list, or from text divided by commas, semicolons or hashes, or else by spaces."""
    if isinstance(value, list):
        names = [name for name in value if isinstance(name, str)]
    elif isinstance(value, str):
        names = re.split(r"[,;，；、|]|(?:^|\s)#" if re.search("[,;，；、|#]", value) else r"\s", value)
    else:
        return []
    return [tag for name in names if (tag := name.strip().lstrip("#").strip())]
