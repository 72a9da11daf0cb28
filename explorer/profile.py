"""A profile fits the graph to a kind of folder: its levels, domain and entity types."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from explorer.errors import InputError, invalid_fields
from explorer.model.schema import SCHEMA, RelationType, Schema

TYPE_PATTERN = r"^[a-z][a-z0-9_]{0,39}$"
"""Types become labels in Neo4j, so their alphabet is fixed."""

TypeName = Annotated[str, StringConstraints(pattern=TYPE_PATTERN)]
_BUILT_IN = files("explorer") / "profiles"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Levels(_Table):
    """Node types of the structure. `sections` go by depth, and the last serves every deeper one."""

    document: TypeName = "document"
    sections: tuple[TypeName, ...] = Field(default=("section",), min_length=1)
    item: TypeName = "item"

    def section(self, depth: int) -> str:
        return self.sections[min(depth, len(self.sections)) - 1]


class EntityRule(_Table):
    words: tuple[str, ...] = ()
    patterns: tuple[re.Pattern[str], ...] = ()


class Profile(_Table):
    name: str = "default"
    domain: str = ""
    example_questions: tuple[str, ...] = ()
    entity_types: tuple[TypeName, ...] = ("person", "organization", "location", "concept")
    levels: Levels = Levels()
    entities: dict[TypeName, EntityRule] = {}
    relations: dict[TypeName, RelationType] = {}

    @property
    def reads_tests(self) -> bool:
        return self.levels.item == "test"

    @property
    def reads_code(self) -> bool:
        return (self.levels.document, self.levels.item) == ("file", "function")

    @property
    def relation_types(self) -> Schema:
        return {**SCHEMA, **self.relations}


def built_in_profiles() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _BUILT_IN.iterdir() if entry.name.endswith(".toml"))


def load_profile(name_or_file: str | Path) -> Profile:
    built_in = name_or_file in built_in_profiles()
    source = _BUILT_IN / f"{name_or_file}.toml" if built_in else Path(name_or_file)
    try:
        table = tomllib.loads(source.read_text(encoding="utf-8-sig"))
        return Profile.model_validate({"name": Path(name_or_file).stem} | table)
    except OSError as error:
        known = ", ".join(built_in_profiles())
        raise InputError(
            "No profile {name}: give a TOML file or one of {known}.", name=name_or_file, known=known
        ) from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(
            "The profile {name} is not valid UTF-8 TOML: {cause}", name=name_or_file, cause=error
        ) from error
    except ValidationError as error:
        raise InputError(
            "The profile {name} cannot be used. {faults}", name=name_or_file, faults=invalid_fields(error)
        ) from error
