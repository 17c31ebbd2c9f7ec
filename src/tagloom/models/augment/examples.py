"""Views with their gold tags, and the folder in which a variant's examples are kept."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.files import atomic_text, read_json, write_json
from tagloom.models.augment.scheme import Side, TagScheme
from tagloom.models.augment.view import Excerpt, View, passages_of

PADS_FILE = "pads.json"
FITS_FILE = "fits.json"
NO_SENTENCE = -1


@dataclass(frozen=True, slots=True)
class Example:
    view: View
    targets: tuple[int, ...]  # a tag for each position
    side: Side
    sentence: int  # its number in corpus A's split, or NO_SENTENCE for corpus B
    donors: tuple[int, ...] = ()  # other training sentences whose labels it shows
    inner: tuple[tuple[int, ...], ...] = ()  # deeper layers' targets in A's tags, where known
    unchecked: tuple[int, ...] = ()  # A's tags that nobody looked for, which an O may hide


@dataclass(frozen=True)
class FitSentences:
    """A `Fit`, by the numbers of its sentences, so that training needs only the views."""

    name: str
    learns: list[int]  # in the part "train"
    predicts: list[int]  # in the part "held-out"


def load_fits(folder: Path) -> list[FitSentences]:
    return [FitSentences(**each) for each in read_json(folder / FITS_FILE)]


def training_folder(views: Path, fit: str) -> Path:
    """Joint labels differ from fit to fit, so such a fit has a scheme and examples of its own."""
    return views / fit if (views / fit).is_dir() else views


def save_examples(folder: Path, part: str, examples: Sequence[Example]) -> None:
    passages = [(), *passages_of(example.view for example in examples)]
    numbers = {passage: number for number, passage in enumerate(passages)}
    rows = [
        [
            [[numbers[passage], start, stop] for passage, start, stop in each.view.excerpts],
            *(each.view.origin, each.view.count, each.targets),
            *(each.side, each.sentence, each.donors, each.inner, each.unchecked),
        ]
        for each in examples
    ]
    with atomic_text(folder / f"{part}.json") as stream:
        stored = {"passages": passages, "examples": rows}
        stream.write(json.dumps(stored, ensure_ascii=False, separators=(",", ":")))


def load_examples(folder: Path, part: str) -> list[Example]:
    """`part` is "train", "held-out", "test", or "extra": what is trained on and never tagged."""
    stored = read_json(folder / f"{part}.json")
    passages = [tuple(passage) for passage in stored["passages"]]
    examples = []
    for excerpts, origin, count, targets, side, sentence, *lists in stored["examples"]:
        parts = tuple(Excerpt(passages[number], start, stop) for number, start, stop in excerpts)
        view = View(parts, tuple(origin), count)
        donors, inner, unchecked = map(tuple, lists)
        layers = tuple(map(tuple, inner))
        examples.append(Example(view, tuple(targets), side, sentence, donors, layers, unchecked))
    return examples


def views_by_sentence(examples: Sequence[Example]) -> list[list[View]]:
    grouped: dict[int, list[View]] = {}
    for example in examples:
        grouped.setdefault(example.sentence, []).append(example.view)
    return list(grouped.values())


def save_scheme(folder: Path, scheme: TagScheme) -> None:
    write_json(folder / "scheme.json", scheme.model_dump())


def load_scheme(folder: Path) -> TagScheme:
    return TagScheme.model_validate(read_json(folder / "scheme.json"))


def load_pads(folder: Path) -> list[Excerpt]:
    return [Excerpt(tuple(words), *ends) for words, *ends in read_json(folder / PADS_FILE)]
