"""A bulk run: documents stream from an input through the workers to an output."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.machine import core_count
from tagloom.core.outputs import writing
from tagloom.core.progress import progress_bar
from tagloom.core.scratch import scratch_in
from tagloom.core.translation import tr
from tagloom.tagging.destination import Destination
from tagloom.tagging.journal import Journal, open_journal
from tagloom.tagging.model import Model, chunks_of
from tagloom.tagging.receipt import Receipt
from tagloom.tagging.sources import TextInput
from tagloom.tagging.strangeness import marked_if_strange, refuse_other_script
from tagloom.tagging.thresholds import SpanFilter
from tagloom.tagging.workers import Chunk, Tagged, chunk_guesses, run_locally
from tagloom.text.denial.meaning import is_denied
from tagloom.text.document import Document
from tagloom.text.likeness import Likeness


@dataclass
class Totals:
    documents: int = 0
    spans: int = 0
    relations: int = 0
    denied: int = 0  # spans
    resumed: int = 0  # documents whose spans came from an interrupted run
    losses: list[str] = field(default_factory=list)  # what the output format could not hold


@dataclass
class BulkRun:
    model: Model
    source: TextInput
    destination: Destination
    workers: int | None = None
    scheduler: str | None = None
    restart: bool = False
    keep: SpanFilter = field(default_factory=SpanFilter)  # after the journal, which holds all
    any_script: bool = False
    totals: Totals = field(default_factory=Totals)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.model.manifest.profile)

    def run(self) -> Totals:
        if self.destination.by_relation and not self.model.manifest.relations:
            raise TagloomError(
                tr(
                    "This model learned no relations, as its corpus had none. Leave out "
                    "--by-relation, or label some: docs/relations.md shows how."
                )
            )
        self.destination.check(self.source, self.model.folder)
        if self.destination.path is None:
            self._to_standard_output()
        else:
            self._to_path(self.destination.path)
        return self.totals

    def _to_standard_output(self) -> None:
        with scratch_in(Path(tempfile.gettempdir())) as scratch:
            if self.source.is_pipe and self.source.streams:
                chunks, total = self._seen_in_passing(), None
            else:
                self.source.keep_in(scratch)
                _, total = self._survey()
                chunks = chunks_of(self.source.documents())
            self._write(self._tag(chunks), total, scratch / "draft")

    def _seen_in_passing(self) -> Iterator[Chunk]:
        """A pipe is read only once, so it is refused as soon as most of it so far is strange."""
        for chunk in chunks_of(self.source.documents()):
            self.likeness.see(each.text for each in chunk)
            self._check_script()
            yield chunk

    def _check_script(self) -> None:
        if not self.any_script:
            refuse_other_script(self.likeness, self.source.name)

    def _to_path(self, target: Path) -> None:
        # The shell's `<` gives a file, which must be neither replaced nor made public.
        with writing("tag", [self.source.path or Path("/dev/stdin")]) as outputs:
            draft = outputs.draft(target, is_folder=self.destination.is_folder)
            with open_journal(target.resolve()) as journal:
                self.source.keep_in(draft.parent)
                fingerprint, total = self._survey()
                model = self.model.manifest.fingerprint + " int8" * bool(self.model.integers)
                done = journal.begin(model, fingerprint, self.restart)
                self._write(self._journalled(journal, done), total, draft)
                receipt = Receipt.of(self.model.manifest, self.keep)
                outputs.publish(receipt.model_dump())

    def _tag(self, chunks: Iterator[Chunk]) -> Tagged:
        if self.scheduler is None:
            return run_locally(self.model, chunks, self.workers or core_count(), chunk_guesses)
        from tagloom.tagging.cluster import tag_on_cluster  # Dask is optional.

        return tag_on_cluster(self.model, chunks, self.scheduler)

    def _journalled(self, journal: Journal, done: int) -> Tagged:
        chunks = chunks_of(self.source.documents())
        for found, chunk in zip(islice(journal.replay(), done), chunks, strict=False):
            self.totals.resumed += len(chunk)
            yield chunk, found
        with closing(self._tag(chunks)) as tagged:
            for chunk, found in tagged:
                journal.record(found)
                yield chunk, found

    def _write(self, tagged: Tagged, total: int | None, draft: Path) -> None:
        with closing(tagged), progress_bar(tr("Tagging"), total, tr("texts")) as bar:

            def guessed() -> Iterator[Document]:
                for chunk, found in tagged:
                    kept = self.keep(found.by_document)
                    self.totals.documents += len(chunk)
                    spans = [span for each in kept for span in each.spans]
                    self.totals.spans += len(spans)
                    self.totals.denied += sum(is_denied(span) for span in spans if span.attributes)
                    self.totals.relations += sum(len(each.relations or ()) for each in kept)
                    bar.update(len(chunk))
                    if self.likeness.strange:
                        chunk = [marked_if_strange(each, self.likeness) for each in chunk]
                    yield from map(Document.with_guesses, chunk, kept)

            self.totals.losses = self.destination.write(
                guessed(), self.source, self.model.manifest, draft, bool(self.likeness.strange)
            )

    def _survey(self) -> tuple[str, int]:
        """The input's fingerprint and size. Reading it through also finds a bad line at once."""
        digest, total = hashlib.sha256(), 0
        with progress_bar(tr("Reading"), None, tr("texts")) as bar:
            for chunk in chunks_of(self.source.documents()):
                content = [
                    (each.id, each.text, each.meta, [s.offsets for s in each.sentences or ()])
                    for each in chunk
                ]
                digest.update(ascii(content).encode())
                self.likeness.see(each.text for each in chunk)
                total += len(chunk)
                bar.update(len(chunk))
        self._check_script()
        return digest.hexdigest(), total
