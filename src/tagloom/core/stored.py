"""What Tagloom stores and reads again: the one loader that checks versions and migrates."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tagloom.core.errors import InputError, TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.core.translation import marked, tr

Fields = dict[str, Any]
Migration = Callable[[Fields, Path], Fields]  # The path is that of the file which held the fields.
Built = TypeVar("Built")

RUN_AGAIN = marked("Delete it, and run `tagloom run` again.")
COPY_MODEL_AGAIN = marked("Copy the whole model folder again, or run `tagloom run` in its project.")


@dataclass(frozen=True)
class StoredFormat:
    """A kind of JSON record that says its version.

    `migrations` maps a version to the step that makes the next one from it. A version needs no
    step if the next one only added optional fields.
    """

    version: int
    if_damaged: str = RUN_AGAIN  # The advice that ends the error.
    migrations: Mapping[int, Migration] = field(default_factory=dict)

    def stamped(self, fields: Mapping[str, Any]) -> Fields:
        return {"version": self.version, **fields}

    def write(self, path: Path, fields: Mapping[str, Any]) -> None:
        write_json(path, self.stamped(fields))

    def load(self, path: Path, build: Callable[[Fields], Built]) -> Built:
        """What `build` makes of the file's fields, once they are in today's shape."""
        with self.reporting_damage(path):
            return build(self.upgraded(read_json(path), path))

    def load_lines(self, path: Path, build: Callable[[Fields], Built]) -> list[Built]:
        """As `load`, for a file with a record on each line."""
        with self.reporting_damage(path), path.open(encoding="utf-8", newline="\n") as stream:
            return [build(self.upgraded(json.loads(line), path)) for line in stream]

    def upgraded(self, record: Any, path: Path, line: int = 0) -> Fields:
        """A copy of the record in today's shape, without its version.

        A record from a newer release is refused. A version that no release wrote is a ValueError.
        """
        version = record.get("version") if isinstance(record, dict) else None
        if type(version) is not int or version < 1:
            raise ValueError(tr("its version is {version!r}", version=version))
        if version > self.version:
            cause = tr(
                "a newer Tagloom wrote this, in format version {version}, and this one reads up to "
                "version {supported}. Upgrade Tagloom to use it.",
                version=version,
                supported=self.version,
            )
            raise InputError(cause, file=str(path), line=line)
        fields = dict(record)
        del fields["version"]
        for older in range(version, self.version):
            if migrate := self.migrations.get(older):
                fields = migrate(fields, path)
        return fields

    @contextmanager
    def reporting_damage(self, path: Path) -> Iterator[None]:
        """Say that `path` is damaged if the block finds something missing or misshapen."""
        try:
            yield
        except (FileNotFoundError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise TagloomError(
                tr(
                    "{path} is damaged: {problem}. {advice}",
                    path=path,
                    problem=_problem(error),
                    advice=tr(self.if_damaged),
                )
            ) from None


def _problem(error: Exception) -> str:
    match error:
        case json.JSONDecodeError() | UnicodeDecodeError() | RecursionError():
            return tr("it is not valid JSON")
        case ValidationError():
            first = error.errors()[0]
            return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        case KeyError():
            return tr("{name} is missing", name=error)
        case FileNotFoundError():
            return tr("{name} is missing", name=error.filename or error)
    return str(error)


class Stored(BaseModel):
    """The base of every type in a saved model, whose fields are the file format.

    It takes its own fields from its source, so a new setting is never stored by accident.
    """

    model_config = ConfigDict(frozen=True, from_attributes=True, extra="ignore")

    @classmethod
    def of(cls, source: object) -> Self:
        return cls.model_validate(source)
