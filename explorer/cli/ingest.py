"""`ingest`, `status`, `forget`, `relocate` and `check`: what is in a workspace."""

import os
import signal
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import JsonOption, StoreOption, WorkspaceOption, YesOption, open_workspace
from explorer.cli.output import SOME_FAILED, card_line, note, progress_display, require_yes, say, say_json
from explorer.cli.refine import run_refinement
from explorer.errors import InputError, ModelError, WorkspaceError
from explorer.model.evidence import Document
from explorer.model.web import MOST_PAGES, PACE_SECONDS, WebRequest, is_web_address
from explorer.settings import LARGEST_CHUNK, SMALLEST_CHUNK

if TYPE_CHECKING:
    from explorer.workspace.indexing import IngestReport

_MOST_PROBLEMS_LISTED = 50


def register(app: typer.Typer) -> None:
    for command in (ingest, status, forget, relocate, check):
        app.command()(command)


@with_groups
def ingest(
    workspace: WorkspaceOption,
    paths: Annotated[
        list[str] | None, typer.Argument(help="Files, folders and web addresses. None: those already followed.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="default, checklist, code or a TOML file.")
    ] = None,
    vectors: Annotated[bool, typer.Option(help="Embed the passages after the graph is built.")] = True,
    thorough: Annotated[bool | None, typer.Option(help="Add a slower tagger for English names.")] = None,
    learned_facts: Annotated[bool | None, typer.Option(help="Have a small model add facts, after the vectors.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep in step until interrupted.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Try unread files again, changed or not.")] = False,
    chunk_size: Annotated[
        int | None, typer.Option(min=SMALLEST_CHUNK, max=LARGEST_CHUNK, help="The longest passage, in tokens.")
    ] = None,
    chunk_overlap: Annotated[
        int | None, typer.Option(min=0, help="Tokens that neighbouring passages may share.")
    ] = None,
    embedding_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A model's name, its folder, or CONNECTION:MODEL.")
    ] = None,
    reembed: Annotated[bool, typer.Option("--reembed", help="Make all the vectors again.")] = False,
    urls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A list of web addresses, one a line.", dir_okay=False)
    ] = None,
    sitemap: Annotated[bool, typer.Option("--sitemap", help="Take the pages that the sites' sitemaps list.")] = False,
    max_pages: Annotated[
        int | None, typer.Option(min=1, help=f"How many of a sitemap's newest pages; at first {MOST_PAGES}.")
    ] = None,
    pace: Annotated[float, typer.Option(min=0, help="Seconds between two requests to a site.")] = PACE_SECONDS,
    fetch: Annotated[bool, typer.Option(help="With no paths, ask the sites for changed pages too.")] = True,
    extractor: Annotated[
        Literal["rules", "llm"], typer.Option(help="llm also has a model refine the graph.")
    ] = "rules",
    *,
    llm_flags: LlmFlags,
    yes: YesOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the workspace in step with files, folders and web pages. Settings are remembered."""
    given = [*(paths or ()), *(_addresses_in(urls) if urls else ())]
    _check_addresses([each for each in given if is_web_address(each)], sitemap)
    llm = None
    if extractor == "llm":
        llm = llm_flags.chosen()
    if profile:
        from explorer.profile import load_profile

        load_profile(profile)  # A mistyped name should not leave an empty workspace behind.
    missing = [Path(each) for each in given if not is_web_address(each) and not _exists(Path(each))]
    try:
        opened = open_workspace(workspace, create=bool(given) and not missing, store=store)
    except WorkspaceError as error:
        if missing:
            raise InputError(f"{missing[0]} does not exist. Nothing was changed.") from error
        raise
    with opened:

        def run(*, confirmed: bool) -> "IngestReport":
            with progress_display() as progress:
                return opened.ingest(
                    *given,
                    profile=profile,
                    chunk_size=chunk_size,
                    chunk_overlap=chunk_overlap,
                    thorough=thorough,
                    learned_facts=learned_facts,
                    vectors=vectors,
                    embedding_model=embedding_model,
                    reembed=reembed,
                    retry=retry,
                    yes=confirmed,
                    sitemap=sitemap,
                    max_pages=max_pages,
                    pace=pace,
                    fetch=fetch,
                    progress=progress,
                )

        if (report := run(confirmed=yes)).unconfirmed:
            _tell(report, as_json=False)
            require_yes(f"Remove {report.unconfirmed:,} documents from the workspace?")
            report = run(confirmed=True)

        if llm and llm.is_remote and watch and not yes:
            require_yes(f"Send every passage, now and as files change, to {llm.destination}?")

        def finish(report: "IngestReport") -> bool:
            """Whether everything was read, by the rules and by the model."""
            _tell(report, as_json)
            try:
                failures = run_refinement(opened.refiner, llm, themes=True, yes=yes or watch).failures if llm else []
            except ModelError as error:
                if not watch:
                    raise
                note(f"Warning: {error} It is tried again at the next change.")
                return False
            return not (report.problems or failures)

        whole = finish(report)
        if watch:
            note("Watching for changes. Press Ctrl+C to stop.")
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                opened.watch(finish, vectors=vectors)
    if not (whole or watch):
        raise typer.Exit(SOME_FAILED)


def _addresses_in(file: Path) -> list[str]:
    from explorer.ingest.readers.decoding import decode
    from explorer.ingest.readers.source import Refusal

    try:
        text = decode(file.expanduser().read_bytes()).text
    except (OSError, Refusal) as error:
        raise InputError(f"Cannot read the list {file}: {getattr(error, 'strerror', None) or error}") from error
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if (odd := next((line for line in lines if not is_web_address(line)), None)) or not lines:
        raise InputError(f"{file} must have one web address on each line" + (f", but has: {odd[:80]}" if odd else "."))
    return lines


def _check_addresses(addresses: list[str], sitemap: bool) -> None:
    """A mistyped one should not leave an empty workspace behind."""
    WebRequest(tuple(addresses), sitemap)
    if addresses:
        from explorer.ingest.web.addresses import parsed

        for address in addresses:
            parsed(address)


def _exists(path: Path) -> bool:
    return os.path.exists(path.expanduser())  # noqa: PTH110 - Path.exists raises where access is denied


def _tell(report: "IngestReport", as_json: bool) -> None:
    for document in report.problems[:_MOST_PROBLEMS_LISTED]:
        note(f"{document.url or document.path}: {document.state}. {document.reason or ''}")
    if len(report.problems) > _MOST_PROBLEMS_LISTED:
        note(f"…and {len(report.problems) - _MOST_PROBLEMS_LISTED} more; `status` lists them all.")
    for path in report.guessed[:_MOST_PROBLEMS_LISTED]:
        note(f"{path}: the test's column is a guess. `columns` shows it, and takes another.")
    for warning in report.warnings:
        note(f"Warning: {warning}")
    if as_json:
        say_json(asdict(report) | {"problems": [_ledger_line(document) for document in report.problems]})
    else:
        note(
            f"Files: {report.read} read, {report.unchanged} unchanged, {report.removed} removed, "
            f"{len(report.problems)} with problems. Passages embedded: {report.embedded}."
        )


def _ledger_line(document: Document) -> dict[str, object]:
    line = {name: value for name, value in asdict(document).items() if name != "stamp"}
    card, parties = [value._asdict() for value in document.card], [party._asdict() for party in document.parties]
    return line | {"card": card, "parties": parties}


def status(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List every file with its state, encoding and reason, and its card."""
    with open_workspace(workspace) as opened:
        documents, sources, sites = opened.status(), opened.sources(), list(opened.sites())
    if as_json:
        say_json({"sources": list(map(str, sources)), "sites": sites, "documents": list(map(_ledger_line, documents))})
        return
    for document in documents:
        reason = f"  {document.reason}" if document.reason else ""
        say(f"{document.state:<12}{document.encoding or '':<14}{document.path}{reason}")
        if line := card_line(document):
            say(f"{'':<28}{line}")
        if document.url and not document.container:
            say(f"{'':<28}{document.url}" + (f", fetched {document.fetched}" if document.fetched else ""))
    states = Counter(document.state for document in documents)
    say(", ".join(f"{count} {state}" for state, count in states.most_common()) or "No files yet.")
    for source in sources:
        say(f"Follows {source}" + ("" if _exists(source) else " (missing)"))
    for site in sites:
        say(f"Follows pages of {site}")
    if any(document.is_problem for document in documents):
        say("`ingest --retry` tries the unread files again.")


def forget(source: str, workspace: WorkspaceOption) -> None:
    """Stop following a file, a folder, or a web page, sitemap or site, and remove its documents."""
    with open_workspace(workspace) as opened:
        opened.forget(source)
    note(f"Forgot {source}." + ("" if is_web_address(source) else " The files themselves were not touched."))


def relocate(source: Path, to: Path, workspace: WorkspaceOption) -> None:
    """Follow a file or folder at its new place. Its documents and corrections stay."""
    with open_workspace(workspace) as opened:
        opened.relocate(source, to)
    note(f"Now following {to}. `ingest` brings the workspace in step with it.")


def check(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Verify the workspace's integrity."""
    with open_workspace(workspace) as opened:
        faults = opened.check()
    if as_json:
        say_json({"faults": faults})
    else:
        say("\n".join(faults) or "The workspace is sound.")
    if faults:
        raise WorkspaceError(f"{workspace} is damaged. Restore a copy, or ingest into a new workspace.")
