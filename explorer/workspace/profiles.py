"""Which profile each source, or each folder in one, is read with."""

from collections.abc import Collection, Sequence
from pathlib import Path

from explorer.index_settings import IndexSettings, is_at
from explorer.ingest.sources import Source, Sources
from explorer.profile import Profile


def with_profile(settings: IndexSettings, profile: Profile, roots: Sequence[Path], sources: Sources) -> IndexSettings:
    """The profile for those paths alone. Given for all sources, or with no paths, it is the workspace's."""
    if not roots or all(source.root in roots for source in sources.all):
        return settings.model_copy(update={"profile": profile, "profiles": {}})
    for root in roots:
        settings = _placed(settings, profile, root, sources)
    return settings


def profile_at(settings: IndexSettings, root: Path, sources: Sources) -> Profile:
    """What a file or folder is read with, or would be if it were added."""
    if source := sources.covering(root):
        return settings.profile_of(_place(source, root))
    return Profile() if sources.all and settings.profile.reads_tests else settings.profile


def after_following(settings: IndexSettings, before: Collection[Source], sources: Sources) -> IndexSettings:
    """A new source holds no checklists unless the user says so. One that a wider folder took in keeps its profile."""
    gone = [source for source in before if source not in sources.all]
    moved = [(source.root, settings.profile_of(source.prefix)) for source in gone]
    moved += [
        (source.file(path), profile)
        for source in gone
        for path, profile in sorted(settings.profiles.items())
        if _is_of(path, source, before)
    ]
    for source in gone:
        settings = without_source(settings, source, before)
    added = [source.root for source in sources.all if source not in before]
    if before and settings.profile.reads_tests:
        moved[:0] = [(root, Profile()) for root in added]
    for root, profile in moved:
        settings = _placed(settings, profile, root, sources)
    return settings


def without_source(settings: IndexSettings, source: Source, among: Collection[Source]) -> IndexSettings:
    profiles = {path: own for path, own in settings.profiles.items() if not _is_of(path, source, among)}
    columns = {path: own for path, own in settings.test_columns.items() if not _is_of(path, source, among)}
    return settings.model_copy(update={"profiles": profiles, "test_columns": columns})


def _placed(settings: IndexSettings, profile: Profile, root: Path, sources: Sources) -> IndexSettings:
    if not (source := sources.covering(root)):
        return settings
    place = _place(source, root)
    others = {p: own for p, own in settings.profiles.items() if not (is_at(p, place) and sources.owner(p) == source)}
    if place:
        settings = settings.model_copy(update={"profiles": others})
        own = {} if settings.profile_of(place) == profile else {place: profile}
        return settings.model_copy(update={"profiles": others | own})
    # The first folder's documents have no prefix, so its profile is the workspace's, and the others must keep theirs.
    kept = {other.prefix: settings.profile for other in sources.all if other.prefix and settings.profile != profile}
    return settings.model_copy(update={"profile": profile, "profiles": kept | others})


def _place(source: Source, root: Path) -> str:
    return "/".join(filter(None, (source.prefix, *root.parts[len(source.root.parts) :])))


def _is_of(path: str, source: Source, among: Collection[Source]) -> bool:
    top = path.partition("/")[0]
    return top == source.prefix or not (source.prefix or any(other.prefix == top for other in among))
