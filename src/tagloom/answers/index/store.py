"""Opens a tagged file's index. A large file's is kept beside it, until the file changes."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from tagloom.answers.index.about import About
from tagloom.answers.index.build import TABLES, build_index
from tagloom.answers.index.database import Database, database_in
from tagloom.core.errors import InputError, Option, TagloomError, room_for
from tagloom.core.files import put_in_place
from tagloom.core.installed import release
from tagloom.core.privacy import private_as
from tagloom.core.scratch import scratch_in
from tagloom.core.stored import StoredFormat
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.registry import iter_documents
from tagloom.tagging.receipt import Receipt
from tagloom.text.language import settled_language

KEPT_FROM = 20_000  # records. Fewer are read again in a few seconds.
SUFFIX = ".tagloom-index"
_ABOUT, _FORMAT = "index.json", StoredFormat(1)
_FIRST_RECORDS = 2_000  # which show the language


@dataclass(frozen=True)
class Index:
    database: Database
    about: About
    folder: Path | None  # where it is kept, if it is

    def check_unchanged(self) -> None:
        """Another command makes a kept index again once its file has changed."""
        if self.folder and getattr(_about_in(self.folder), "stamp", None) != self.about.stamp:
            raise TagloomError(tr("The archive or its index has changed. Start the command again."))


@contextmanager
def opened_index(source: Path, options: ReadOptions, named: Receipt | None) -> Iterator[Index]:
    """`named` is for a model that the user named, in place of the note beside the file."""
    kept = source.resolve().with_name(source.resolve().name + SUFFIX)
    with ExitStack() as stack:
        can_keep = (source.is_file() or source.is_dir()) and os.access(kept.parent, os.W_OK)
        parent = kept.parent if can_keep else Path(tempfile.gettempdir())
        stack.enter_context(private_as([source], parent))
        scratch = stack.enter_context(scratch_in(parent))
        stamp, folder = _stamp(source, options, named), kept
        about = _about_in(kept)
        if about is None or about.stamp != stamp:
            is_ours = about is not None or not kept.exists()
            folder = scratch / "parts" / "index"
            folder.mkdir(parents=True)
            with room_for(kept), database_in(scratch) as database:
                about = _built(database, source, options, named, folder, stamp)
                _FORMAT.write(folder / _ABOUT, about.model_dump(mode="json"))
                (folder / ".gitignore").write_text("*\n")  # It holds the records' text.
            for part in folder.parent.glob("*.parquet"):
                part.unlink()
            # An index that is out of date is always replaced, as it holds text that may be gone.
            if can_keep and is_ours and (about.records >= KEPT_FROM or kept.exists()):
                put_in_place(folder, kept)
                folder = kept
        database = stack.enter_context(database_in(scratch))
        for name in TABLES:
            database.view(name, folder, f"{name}.parquet")
        yield Index(database, about, kept if folder == kept else None)


def _stamp(source: Path, options: ReadOptions, named: Receipt | None) -> str:
    files = sorted(source.rglob("*")) if source.is_dir() else [source]
    states = [
        (f.name, s.st_size, s.st_mtime_ns, s.st_ctime_ns)
        for f in files
        if f.is_file()
        for s in [f.stat()]
    ]
    return hashlib.sha256(ascii((release(), options, named, states)).encode()).hexdigest()


def _about_in(folder: Path) -> About | None:
    """None where the folder is no index. One that lacks a table is given as out of date."""
    with suppress(OSError, TagloomError):
        about = _FORMAT.load(folder / _ABOUT, About.model_validate)
        is_whole = all((folder / f"{name}.parquet").is_file() for name in TABLES)
        return about if is_whole else about.model_copy(update={"stamp": ""})
    return None


def _built(
    database: Database,
    source: Path,
    options: ReadOptions,
    named: Receipt | None,
    folder: Path,
    stamp: str,
) -> About:
    noted = Receipt.beside(source)
    is_same = named and noted and named.fingerprint == noted.fingerprint
    receipt = noted if is_same or not named else named  # The note knows what was left out.
    try:
        documents = iter_documents(source, Reading(replace(options, any_ids=True)))
        first = list(islice(documents, _FIRST_RECORDS))
        language = receipt.language if receipt and options.language == "auto" else options.language
        language = settled_language(language, (document.text for document in first))
        every = chain(first, documents)
        about = build_index(
            database, every, folder, language=language, receipt=receipt, stamp=stamp
        )
    except TagloomError as error:
        raise _with_own_advice(error, source) from None
    if not about.records:
        cause = tr("it has no tagged records. Run `tagloom tag` on it first, and use the output.")
        raise bad_input(source, 0, cause)
    return about


def _with_own_advice(error: TagloomError, source: Path) -> TagloomError:
    """A reader that cannot tell a file's layout offers options that only other commands have."""
    values = error.values.values() if isinstance(error, InputError) and error.line < 3 else ()
    offered = (each for v in values for each in (v if isinstance(v, list | tuple) else [v]))
    if not any(isinstance(each, Option) and each.key != "encoding" for each in offered):
        return error
    cause = tr(
        "no spans could be read from it. If it is not tagged yet, run `tagloom tag` on it, and use "
        "the output. If it holds labels, run `tagloom convert` on it first."
    )
    return bad_input(source, 0, cause)
