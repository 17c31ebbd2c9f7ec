"""What every kind of tagger offers: fit, predict, save and load."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from tagloom.corpus.resampling import Fit
from tagloom.encoders.record import EncoderRecord
from tagloom.models.predictions import SentencePrediction, Twins, from_spans, with_known_twins
from tagloom.models.systems import System
from tagloom.text.document import Document, Span, sentences_of
from tagloom.text.tags import tag_set


class Predictor(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    def predict(
        self, documents: Sequence[Document]
    ) -> Iterable[Sequence[Span] | SentencePrediction]:
        """For each of `sentences_of(documents)`, its spans in words, each with a score.

        A tagger that has marginals gives a `SentencePrediction`, which holds both.
        """


class Fitted(Predictor, Protocol):
    def save(self, folder: Path) -> None:
        """Write what its kind's `load` opens."""


@runtime_checkable
class ReadsDetails(Protocol):
    """A tagger that may have learned details. Its predictions then have `vectors`."""

    def save_head(self, path: Path) -> bool:
        """Write the `PairHead` that reads those vectors. False where it has none."""


class Learner(Protocol):
    def fit(self, fits: Sequence[Fit]) -> Iterable[Fitted]:
        """A tagger for each. It gets them all at once, so that it may work on several together."""


@dataclass(frozen=True)
class AlreadyFitted:
    """The learner of a chain whose earlier stages did the work."""

    by_name: Mapping[str, Fitted]

    def fit(self, fits: Sequence[Fit]) -> list[Fitted]:
        return [self.by_name[each.name] for each in fits]


@dataclass(frozen=True)
class Loading:
    """How to open a tagger's encoders."""

    encoder: str | None = None  # another place for them
    integers: Container[str] = ()  # those of `INTEGER_LEVELS` to run in, where that is faster
    opened: dict[Any, Any] = field(default_factory=dict)  # so that an ensemble's members share one


@dataclass(frozen=True)
class Kind:
    """`load` imports its libraries when it is called, so that a CRF needs no torch."""

    load: Callable[[Path, Loading], Predictor]
    describe: Callable[[System], str]  # for the report and the model card
    one_core: bool = True  # bulk tagging then runs a process for each core
    timed_words: int = 20_000  # about what it tags in a second
    # Those that a saved tagger needs beside its own folder, which `pack` copies.
    encoders: Callable[[Path, Loading], Iterable[EncoderRecord]] = lambda folder, loading: ()


def predictions_of(
    tagger: Predictor, documents: Sequence[Document], twins: Twins | None = None
) -> Iterator[SentencePrediction]:
    """Where a tagger gives only spans, their scores stand in for marginals.

    Given `twins`, a span has two labels only if they are such a pair.
    """
    tags = tag_set(tagger.labels)
    for sentence, found in zip(sentences_of(documents), tagger.predict(documents), strict=True):
        if not isinstance(found, SentencePrediction):
            found = from_spans(found, len(sentence), tags)
        yield found if twins is None else with_known_twins(found, twins)
