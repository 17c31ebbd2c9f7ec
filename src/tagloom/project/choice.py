"""Which saved model to tag the archive with."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr, trn
from tagloom.corpus.archive import ARCHIVE, SIZE_FILE
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.settings import CorpusSettings
from tagloom.evaluation.summary import Summary
from tagloom.text.document import sentences_of

PATIENCE_SECONDS = 4_500  # about an hour, since a speed is measured only briefly
WORTH_MENTIONING_SECONDS = 90


@dataclass(frozen=True)
class Option:
    model: str
    loss: float  # of F, against out/model
    seconds: float


def chosen_and_faster(options: Sequence[Option]) -> tuple[Option, Option | None]:
    """The most accurate that is in time, and the most accurate that takes under half as long."""
    in_time = [each for each in options if each.seconds <= PATIENCE_SECONDS]
    chosen = (
        min(in_time, key=lambda e: e.loss) if in_time else min(options, key=lambda e: e.seconds)
    )
    faster = [each for each in options if 2 * each.seconds < chosen.seconds]
    return chosen, min(faster, key=lambda each: each.loss, default=None)


def loss_of(summary: Summary, model: str) -> float:
    """A student is tested on a part of the text, so it goes by its teacher's F on that part."""
    result = summary.saved_as(model)[0]
    if result.system.first_round_only and (verdict := result.verdicts.get(result.tested_name)):
        return max(0.0, -verdict.difference)
    return max(0.0, float(summary.saved_as("model")[0].test["f1"] - result.test["f1"]))


def archive_options(project: Layout, summary: Summary, speeds: Mapping[str, int]) -> list[Option]:
    """The best model comes first. There are none where the project has no archive."""
    if ARCHIVE not in CorpusSettings.load(project.part("corpus")).files:
        return []
    train = Prepared(project.corpus).resampling.train
    words_a_character = sum(map(len, sentences_of(train))) / sum(len(each.text) for each in train)
    words = words_a_character * read_json(project.read / f"corpus-{ARCHIVE}" / SIZE_FILE)
    return [Option(name, loss_of(summary, name), words / each) for name, each in speeds.items()]


def archive_lines(summary: Summary, options: Sequence[Option]) -> Iterator[str]:
    """What leads up to the command that tags the archive."""
    chosen, faster = chosen_and_faster(options)
    model, time = Layout().model(chosen.model).as_posix(), _about(chosen.seconds)
    yield tr("Tagging your archive with {model} takes {time}.", model=model, time=time)
    if chosen is not options[0]:
        yield _compared(summary, options[0], chosen)
    if faster and chosen.seconds >= WORTH_MENTIONING_SECONDS:
        yield _compared(summary, faster, chosen)
    yield tr("Next, tag your archive:")


def _compared(summary: Summary, other: Option, chosen: Option) -> str:
    values = {"model": Layout().model(other.model).as_posix(), "time": _about(other.seconds)}
    points = 100 * (other.loss - chosen.loss)
    if summary.estimate(other.model).too_few or summary.estimate(chosen.model).too_few:
        return tr(
            "{model} would take {time}. There are too few tests to compare the two.", **values
        )
    if abs(points) < 0.5:
        return tr("{model} would take {time}, and scored about the same.", **values)
    return (
        tr("{model} would take {time}. Its F is {points:.1f} points lower.")
        if points > 0
        else tr("{model} would take {time}. Its F is {points:.1f} points higher.")
    ).format(points=abs(points), **values)


def _about(seconds: float) -> str:
    if seconds < 60:
        return tr("under a minute")
    if seconds < 1.5 * 3600:
        return trn("about {count} minute", "about {count} minutes", math.ceil(seconds / 60))
    return tr("about {count:,.0f} hours", count=seconds / 3600)
