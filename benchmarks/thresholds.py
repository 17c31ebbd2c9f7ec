"""How often `tag --min-precision` keeps its promise, on random splits.

python -m benchmarks.thresholds [CORPUS...] --work FOLDER [--draws N]

Run `benchmarks.saved_fit` on that folder first. Each draw sets the thresholds on random sentences
of the tagged text, as many as a run holds out, and tests them on the rest. A case is one label.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.settings import SMALL
from tagloom.corpus.prepared import Prepared
from tagloom.models.predictions import load_predictions
from tagloom.models.systems import System
from tagloom.tagging.calibration import precision_steps
from tagloom.tagging.thresholds import step_for
from tagloom.text.document import Span, sentences_of
from tagloom.text.scores import Counts
from tagloom.text.words import all_word_spans

PRECISIONS = (0.8, 0.9, 0.95)
HELD_OUT_SENTENCES = 500

Sentences = Sequence[tuple[Sequence[Span], Sequence[Span]]]  # the gold spans, and the found ones


def tagged_sentences(folder: Path) -> Sentences:
    system, rows = System.load(folder / "seed-1"), []
    for split, gold in Prepared(folder / "corpus").resampling.scored.items():
        found = load_predictions(system.predictions(), split)[1]
        assert len(found) == len(sentences_of(gold))
        wanted = (spans for each in gold for spans in all_word_spans(each))
        rows += zip(wanted, (each.spans for each in found), strict=True)
    return rows


def by_label(sentences: Sentences) -> dict[str, tuple[list[float], list[bool], int]]:
    outcomes, wanted = defaultdict(list), defaultdict(int)
    for gold, found in sentences:
        for span in gold:
            wanted[span.label] += 1
        for span in found:
            outcomes[span.label].append((span.score, span in gold))
    return {n: (*map(list, zip(*each, strict=True)), wanted[n]) for n, each in outcomes.items()}


def cases(sentences: Sentences, seed: int) -> Iterator[tuple[float, Counts, Counts | None]]:
    """A label's counts without a threshold and, unless it was refused, with one."""
    drawn = random.Random(seed).sample(sentences, len(sentences))
    size = min(HELD_OUT_SENTENCES, len(drawn) // 2)
    held_out, new = by_label(drawn[:size]), by_label(drawn[size:])
    for label in held_out.keys() & new.keys():
        steps, (scores, right, gold) = precision_steps(*held_out[label]), new[label]
        for precision in PRECISIONS:
            step = step_for(steps, precision)
            kept = [ok for s, ok in zip(scores, right, strict=True) if step and s >= step.score]
            after = step and Counts(sum(kept), len(kept), gold)
            yield precision, Counts(sum(right), len(right), gold), after


def main(
    work: Annotated[Path, typer.Option(help="The folder of `benchmarks.saved_fit`.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    draws: int = 20,
) -> None:
    tagged = [tagged_sentences(work / name) for name in names or SMALL]
    every = [case for each in tagged for seed in range(draws) for case in cases(each, seed)]
    print("| Asked | Cases | Refused | Held | Recall, before and after |\n" + "|---" * 5 + "|")
    for precision in PRECISIONS:
        found = [case[1:] for case in every if case[0] == precision]
        kept = [(before, after) for before, after in found if after is not None]
        held = sum(after.correct >= precision * after.predicted for _, after in kept)
        gold = max(1, sum(before.gold for before, _ in kept))
        recalls = ", ".join(f"{sum(c[side].correct for c in kept) / gold:.2f}" for side in (0, 1))
        counts = f"{len(found)} | {len(found) - len(kept)} | {held} of {len(kept)}"
        print(f"| {precision} | {counts} | {recalls} |")


if __name__ == "__main__":
    typer.run(main)
