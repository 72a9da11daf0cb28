"""`export`: the graph, or a part of it, as a file."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.options import FilterFlags, WorkspaceOption, open_workspace
from explorer.cli.output import note
from explorer.text import typed

Format = Literal["html", "json", "graphml", "gexf", "csv", "svg"]
_MOST_TAGGED = 5_000


def register(app: typer.Typer) -> None:
    app.command()(export)


@with_groups
def export(
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option("--out", "-o", help="The file to write.")],
    format: Annotated[Format | None, typer.Option(help="By default, the file's ending, or else html.")] = None,
    around: Annotated[
        list[str] | None,
        typer.Option(parser=typed, metavar="NODE", help="Only this node, its neighbours and its documents."),
    ] = None,
    question: Annotated[
        str | None, typer.Option(parser=typed, metavar="TEXT", help="Only the graph behind this question's hits.")
    ] = None,
    hide: options.HideOption = None,
    exclude: options.ExcludeOption = None,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only the facts that may have held on this day, month or year."),
    ] = None,
    notes: Annotated[bool, typer.Option("--with-notes", help="Also write your own notes on nodes.")] = False,
    hidden_text: options.HiddenTextOption = False,
    *,
    filters: FilterFlags,
) -> None:
    """Write the graph, or a part of it, to a file."""
    with open_workspace(workspace) as opened:
        within = filters.within(opened)
        graph = opened.graph
        subjects = [graph.meant(name) for name in around or ()]
        about = [node.id for node in subjects]
        chosen = opened.views.around(about)
        ties = graph.relations([node.id for node in subjects if node.role == "tag"]).relations
        if tagged := [tie.source for tie in ties if tie.type == "tagged"]:
            # What a tagged document or section contains has the tag too.
            chosen += opened.views.structure(_MOST_TAGGED, roots=tagged, whole_levels=False)
        found = opened.search(question, within=within) if question else None
        chosen += [node.id for node in found.graph.nodes] if found else []
        report = opened.export(
            out,
            format,
            nodes=set(chosen) if around or question else None,
            hidden=options.hidden_ids(opened, hide),
            excluded=exclude or (),
            within=within or None,
            notes=notes,
            hidden_text=hidden_text,
            title=typed(out.stem),
            about=about,
            as_of=as_of,
            question=question or "",
            drew_on=found.answers if found else (),
        )
    note(f"Wrote {report.nodes} nodes and {report.relations} relations to {', '.join(map(str, report.files))}.")
    for sentence in report.left_out:
        note(sentence)
