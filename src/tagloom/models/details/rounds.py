"""Takes the finders through a corpus's rounds, on any system's spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tagloom.core.files import atomic_folder, write_json
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.resampling import Documents, Fit, Resampling
from tagloom.models.details.evidence import Evidence
from tagloom.models.details.finder import DetailFinder, guesses_of
from tagloom.models.details.nearest import nearest_links
from tagloom.models.details.pairs import Pairs
from tagloom.text.denial.marking import Cues
from tagloom.text.details import detailed
from tagloom.text.document import Document, Guesses


def fit_finders(corpus: Prepared, folder: Path) -> None:
    """A folder for each fit that has details to learn."""
    with atomic_folder(folder) as draft:
        fitted = []
        for fit in corpus.resampling.fits:
            if finder := DetailFinder.fitted(fit.learns, corpus.language):
                finder.save(draft / fit.name)
                fitted.append(fit.name)
        write_json(draft / "fits.json", fitted)  # DVC restores no empty folder


@dataclass(frozen=True)
class HeldOutDetails:
    """Each document gets its details from a fit that did not learn from it."""

    finders: Path
    evidence: Evidence
    plan: Resampling
    cues: Cues

    def _parts(self, split: str) -> list[tuple[Fit, Documents]]:
        if split == "test":
            return [(self.plan.final, self.plan.test)]
        return [(fit, fit.predicts) for fit in self.plan.rounds if fit.predicts]

    def found(
        self, split: str, with_spans: Sequence[Document], by_nearness: bool = False
    ) -> list[Document]:
        """The split's documents, as `with_spans` has them, with guessed details on those spans."""
        spans = {each.id: each.spans or () for each in with_spans}
        found: dict[str | int, Guesses] = {}
        for fit, documents in self._parts(split):
            given = [replace(each, spans=spans[each.id], relations=None) for each in documents]
            finder = DetailFinder.load(self.finders / fit.name, self.evidence.head(fit.name))
            guesses: Iterable[Guesses]
            if finder is None:
                guesses = (detailed(each.spans or (), (), True) for each in given)
            elif by_nearness:
                learned, pairs = (Pairs(e, finder.schema, self.cues) for e in (fit.learns, given))
                guesses = guesses_of(pairs, nearest_links(learned, pairs))
            else:
                vectors = self.evidence.vectors(documents, f"{split}-{fit.name}")
                guesses = finder.find(given, self.cues, vectors)
            found.update(zip((each.id for each in documents), guesses, strict=True))
        return [each.with_guesses(found[each.id]) for each in self.plan.scored[split]]
