"""F on dev where one label is given in only a third of the training documents.

python -m benchmarks.partly CORPUS LABEL --corpora FOLDER --work FOLDER [--encoder NAME]

It is set beside training on that third alone, and on all the labels.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.altered import DEFAULT_CRF
from benchmarks.saved_fit import fitted, prepared, slices
from benchmarks.settings import ENCODERS
from tagloom.corpus.splitting import units_of
from tagloom.models.crf.system import CrfLearner
from tagloom.models.predictions import load_spans
from tagloom.text.document import labels_of, with_only
from tagloom.text.scores import score_documents


def main(
    name: Annotated[str, typer.Argument(metavar="CORPUS")],
    label: str,
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Taggers and predictions are kept here.")],
    encoder: str | None = None,
) -> None:
    splits = slices(corpora / name)
    whole = [each.document for each in units_of(splits["train"], [], 1, "auto")]
    others = frozenset(labels_of(whole)) - {label}
    unchecked = [replace(each, checked_for=others) for each in with_only(others, whole)]
    partly = [(unchecked if at % 3 else whole)[at] for at in range(len(whole))]
    print(f"| training | tagger | {label} | the other labels |\n" + "|---" * 4 + "|")
    for title, train in {"all": whole, "partly": partly, "third": whole[::3]}.items():
        folder = work / f"{name}-{title}"
        corpus = prepared({"train": train, "dev": splits["dev"]}, folder / "corpus")
        gold = corpus.resampling.held_out
        system = fitted(corpus, encoder or ENCODERS[name], 1, folder / "seed-1")
        [crf] = CrfLearner(corpus.labels, DEFAULT_CRF).fit(corpus.resampling.fits)
        found = {"fine-tuned": load_spans(system.predictions(), "dev"), "CRF": crf.tag(gold)}
        for tagger, said in found.items():
            own, rest = (
                score_documents(with_only(each, gold), with_only(each, said)).f1
                for each in ({label}, others)
            )
            print(f"| {title} | {tagger} | {own:.3f} | {rest:.3f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
