"""Options that several commands share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from explorer.errors import InputError
from explorer.model.card import KINDS
from explorer.model.search import Filter
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.workspace import Workspace

WorkspaceOption = Annotated[
    str,
    typer.Option("--workspace", "-w", metavar="W", help="A .graph file, a Neo4j address or a fast-graphrag folder."),
]
StoreOption = Annotated[
    str | None, typer.Option("--store", metavar="KIND", help="fast-graphrag makes a new workspace in that format.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to what the command would ask.")]
HiddenTextOption = Annotated[
    bool, typer.Option("--with-hidden-text", help="Also let out what the files hold and do not show.")
]
HideOption = Annotated[
    list[str] | None, typer.Option(parser=typed, metavar="NODE", help="Withhold this node, and what is about it.")
]
ExcludeOption = Annotated[
    list[str] | None, typer.Option(parser=typed, metavar="GLOB", help="Withhold documents with such a path or name.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
InOption = Annotated[list[str] | None, typer.Option("--in", metavar="GLOB", help="Only documents with such a path.")]
TagOption = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="Only passages with this tag.")]
TypeOption = Annotated[
    list[str] | None, typer.Option("--type", metavar="TYPE", help="Only passages that hold a node of this type.")
]
SinceOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Only documents of this date or later.")
]
UntilOption = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Only documents up to this date.")]
DatedOnlyOption = Annotated[
    bool, typer.Option("--dated-only", help="With --since or --until, do not list undated documents after the others.")
]
KindOption = Annotated[
    list[str] | None, typer.Option("--kind", metavar="KIND", help=f"Only documents of a kind: {', '.join(KINDS)}.")
]
PartyOption = Annotated[
    list[str] | None, typer.Option("--party", parser=typed, metavar="NODE", help="Only documents with this party.")
]


def open_workspace(location: str, *, create: bool = False, store: str | None = None) -> "Workspace":
    from explorer.workspace import Workspace

    return Workspace(location, create=create, store=store)


def read_questions(file: Path) -> list[str]:
    try:
        return [line.strip() for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error


def assignments(settings: list[str] | None, known: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name and the value of each --set."""
    for setting in settings or ():
        name, equals, value = typed(setting).partition("=")
        if not equals or (name := name.replace("-", "_")) not in known:
            raise typer.BadParameter(f"Write NAME=VALUE, with one of: {', '.join(known)}.", param_hint="--set")
        yield name, value


def hidden_ids(workspace: "Workspace", hide: list[str] | None) -> set[str]:
    """Each must be exactly one node: after a slip in a name or an id, nothing would be withheld."""
    return {workspace.graph.node(name, sure=True).id for name in hide or ()}


def make_filter(paths: list[str] | None, tags: list[str] | None) -> Filter:
    return Filter(tuple(map(typed, paths or ())), tuple(map(typed, tags or ())))


class FilterFlags(NamedTuple):
    paths: InOption = None
    tags: TagOption = None
    since: SinceOption = None
    until: UntilOption = None
    kinds: KindOption = None
    parties: PartyOption = None

    def within(self, workspace: "Workspace") -> Filter:
        if unknown := set(self.kinds or ()).difference(KINDS):
            raise typer.BadParameter(f"{min(unknown)} is none of {', '.join(KINDS)}.", param_hint="--kind")
        since, until = (moment.date().isoformat() if moment else None for moment in (self.since, self.until))
        parties = tuple(workspace.graph.meant(party).id for party in self.parties or ())
        kinds = tuple(self.kinds or ())
        return replace(make_filter(self.paths, self.tags), since=since, until=until, kinds=kinds, parties=parties)
