"""The one rule for writing: a command replaces only its own output, which nobody has changed.

A hidden note beside each output says which command wrote it, and holds its hash. A batch for
labelling has no note, so nothing ever replaces one.
"""

import hashlib
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from tagloom.core.errors import InUseError, TagloomError, room_for
from tagloom.core.files import digest_of, put_in_place, remove
from tagloom.core.privacy import private_as
from tagloom.core.scratch import scratch_in
from tagloom.core.stored import StoredFormat
from tagloom.core.translation import tr

_NOTE = StoredFormat(1)
# The second is stored by releases in which only `tag` left a note. It names no command.
_NOTE_SUFFIXES = (".tagloom-output", ".tagloom-model")


def check_new(target: Path, inputs: Iterable[Path]) -> None:
    """For a batch. An earlier one may hold corrections by now, so even that is not replaced."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TagloomError(
            tr("{target} exists already, and may hold your work. Name a new output.", target=target)
        )
    _check_not_working_folder(target)
    check_outside(target, inputs)


def check_outside(target: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if not path.is_file() and target.resolve().is_relative_to(path.resolve()):
            raise TagloomError(
                tr(
                    "{target} is inside {path}, which is an input. Name another place.",
                    target=target,
                    path=path,
                )
            )


def _check_not_working_folder(target: Path) -> None:
    if Path.cwd().is_relative_to(target.resolve()):
        raise TagloomError(
            tr("{target} holds the working folder. Name a new folder.", target=target)
        )


def note_of(output: Path) -> dict[str, Any] | None:
    """None where Tagloom did not write the output, or where it has changed since."""
    for place in _notes_beside(output):
        with suppress(OSError, TagloomError):
            note = {"command": "tag"} | _NOTE.load(place, dict)
            if note.get("sha256") == _content_hash(output):
                return note
    return None


def _notes_beside(output: Path) -> list[Path]:
    """Hidden, so that they are no part of a folder that is read as a corpus."""
    whole = output.resolve()
    return [whole.parent / f".{whole.name}{suffix}" for suffix in _NOTE_SUFFIXES]


def _content_hash(path: Path) -> str:
    if not path.is_dir():
        return digest_of(path)
    listing = sorted(
        (each.relative_to(path).as_posix(), digest_of(each) if each.is_file() else "")
        for each in path.rglob("*")
        if each.name != ".DS_Store"  # macOS adds one to a folder that is only looked at
    )
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


class Outputs:
    """What one command writes. Ask for every draft before the work, and publish after it."""

    def __init__(self, command: str, inputs: Iterable[Path], stack: ExitStack) -> None:
        self._command, self._inputs, self._stack = command, list(inputs), stack
        self._drafts: dict[Path, tuple[Path, bool]] = {}

    def draft(self, target: Path, *, is_folder: bool = False) -> Path:
        """Where to write `target` for now. The folder around the draft is the caller's to use."""
        self._check(target, is_folder)
        parent = target.resolve().parent
        self._stack.enter_context(room_for(target))
        self._stack.enter_context(private_as(self._inputs, parent))
        draft = self._stack.enter_context(scratch_in(parent)) / "draft"
        self._drafts[target] = draft, is_folder
        return draft

    def publish(self, about: Mapping[str, object] | None = None) -> None:
        """`about` goes in the notes. Where no draft was written, the earlier output is removed."""
        for draft, _ in self._drafts.values():
            if draft.exists():
                note = {"command": self._command, **(about or {})}
                _NOTE.write(draft.with_name("note"), note | {"sha256": _content_hash(draft)})
        for target, (_, is_folder) in self._drafts.items():
            self._check(target, is_folder)  # the work gave a person time to edit it
        for target, (draft, _) in self._drafts.items():
            note_place, earlier_note = _notes_beside(target)
            if draft.exists():
                put_in_place(draft, target.resolve())
                draft.with_name("note").replace(note_place)
            else:
                remove(target.resolve())
                remove(note_place)
            remove(earlier_note)

    def _check(self, target: Path, is_folder: bool) -> None:
        if not target.exists():
            return
        for path in filter(Path.exists, self._inputs):
            if target.samefile(path) or target.resolve() in path.resolve().parents:
                raise TagloomError(
                    tr("{target} is an input, or holds one. Name another output.", target=target)
                )
        if is_folder and not target.is_dir():
            raise TagloomError(tr("{target} is a file. Name a new folder.", target=target))
        if not is_folder and not target.is_file():
            raise TagloomError(tr("{target} is not a regular file. Name a file.", target=target))
        _check_not_working_folder(target)
        is_empty = not any(target.iterdir()) if is_folder else not target.stat().st_size
        if not is_empty and (note_of(target) or {}).get("command") != self._command:
            raise TagloomError(
                tr(
                    "{target} may hold your work: `tagloom {command}` did not write it, or it has "
                    "changed since. Name a new output, or move that one away and repeat the "
                    "command.",
                    target=target,
                    command=self._command,
                )
            )
        if not is_folder and _is_locked(target):
            raise InUseError(target)


def _is_locked(file: Path) -> bool:
    try:
        file.rename(file)  # which Windows refuses while any program has it open
    except PermissionError:
        return True
    return not file.stat().st_mode & stat.S_IWUSR


@contextmanager
def writing(command: str, inputs: Iterable[Path]) -> Iterator[Outputs]:
    """The outputs are as private as `inputs`. What the block does not publish is discarded."""
    with ExitStack() as stack:
        yield Outputs(command, inputs, stack)
