"""The labelling loop, simulated by hiding a corpus's labels.

python -m benchmarks.loop [CORPUS...] --corpora FOLDER --work FOLDER [--split dev]

From 100 random sentences, five rounds each add as many words again, at random or as `next`
picks them with the CRF. The neural tagger is `run --quick`'s, on the first seed's sentences.
Repeat the command to go on after a stop.
"""

import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.settings import FILES, MULTILINGUAL, ROBERTA, UNCASED
from tagloom.core.files import read_json, write_json
from tagloom.corpus.resampling import FINAL, Fit, Resampling
from tagloom.evaluation.curve.fits import crf_learner, measure_curve
from tagloom.evaluation.curve.forecast import Point, forecast
from tagloom.formats.registry import read_corpus
from tagloom.labelling.picking import doubts_of, in_order_of_worth, word_counts
from tagloom.labelling.search import RANDOM_SHARE, is_kept_for_drawing
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.document import Document, labels_of, sentences_of
from tagloom.text.parts import excerpt, text_key
from tagloom.text.scores import score_documents
from tagloom.text.words import in_layer, with_word_spans, word_spans_of

ENCODERS = {
    "conll2003": ROBERTA,
    "ncbi_disease": ROBERTA,
    "work_orders": UNCASED,
    "ja_gsd": MULTILINGUAL,
}
FIRST, ROUNDS, SEEDS = 100, 5, (1, 2, 3)
POOL, SCORED = 5_000, 1_000  # sentences, at most

Splits = dict[str, list[Document]]
Rounds = list[list[Document]]  # all that is labelled, at first and after each round


def sentences_in(path: Path, most: int) -> list[Document]:
    """A random sample of its different sentences, each a document."""
    documents = in_layer(read_corpus(path).documents, 0)
    parts = (excerpt(d, s.start, s.end) for d in documents for s in d.sentences or ())
    distinct = list({text_key(each.text): each for each in parts}.values())
    return random.Random(0).sample(distinct, min(most, len(distinct)))


def words_in(documents: Iterable[Document]) -> int:
    return sum(map(len, sentences_of(documents)))


def up_to(documents: Iterable[Document], words: float) -> Iterator[Document]:
    for document in documents:
        if words <= 0:
            return
        words -= words_in([document])
        yield document


def picked_batch(
    tagger: CrfTagger, pool: Sequence[Document], labelled: Sequence[Document], words: int
) -> list[Document]:
    known = set(map(id, labelled))
    rest = [each for each in pool if id(each) not in known]
    drawn = list(
        up_to((d for d in rest if is_kept_for_drawing(text_key(d.text))), RANDOM_SHARE * words)
    )
    others = [each for each in rest if not is_kept_for_drawing(text_key(each.text))]
    found = zip(others, tagger.predict(others), strict=True)
    doubts = [doubts_of(each.sentences, [prediction]) for each, prediction in found]
    counts = (word_counts(sentences_of(each)) for each in (labelled, others))
    order = (others[at] for at in in_order_of_worth(doubts, *counts))
    return [*drawn, *up_to(order, words - words_in(drawn))]


def crf_rounds(splits: Splits, seed: int, picks: bool) -> tuple[Rounds, list[dict[str, Any]]]:
    pool = random.Random(seed).sample(splits["train"], len(splits["train"]))
    labelled, rounds, results = pool[:FIRST], [], []
    step, labels = words_in(labelled), labels_of(pool)
    for number in range(ROUNDS + 1):
        [tagger] = CrfLearner(labels, CrfSettings()).fit([Fit(FINAL, labelled)])
        result = {s: score_documents(splits[s], tagger.tag(splits[s])).f1 for s in ("dev", "test")}
        if not picks and number < 3:
            result["curve"] = [
                p.model_dump() for p in measure_curve(labelled, crf_learner(labelled))
            ]
        rounds.append(labelled)
        results.append(result | {"words": words_in(labelled)})
        wanted = (number + 2) * step - words_in(labelled)
        if picks and number < ROUNDS:
            labelled = [*labelled, *picked_batch(tagger, pool, labelled, wanted)]
        else:
            labelled = [*labelled, *up_to(pool[len(labelled) :], wanted)]
    return rounds, results


def neural_rounds(splits: Splits, encoder: str, ways: dict[str, Rounds]) -> dict[str, Any]:
    from tagloom.encoders.encoder import Encoder
    from tagloom.encoders.settings import EncoderSettings
    from tagloom.evaluation.curve.vectors import linear_learner
    from tagloom.models.augment.build import build_examples
    from tagloom.models.augment.examples import views_by_sentence
    from tagloom.models.augment.settings import ViewSettings, VoteSettings
    from tagloom.models.augment.vote import vote
    from tagloom.models.neural.decode import predict_views
    from tagloom.models.neural.settings import TrainSettings
    from tagloom.models.neural.train import new_state, train_network
    from tagloom.project.quick import AIDS, SCHEDULE

    frozen = Encoder(EncoderSettings(name=encoder, precision="int8"))
    documents = chain(splits["dev"], splits["test"], *(rounds[-1] for rounds in ways.values()))
    passages = list(dict.fromkeys(sentence.words for sentence in sentences_of(documents)))
    read = dict(zip(passages, frozen.encode(passages), strict=True)).__getitem__
    labels, settings = labels_of(chain(*splits.values())), TrainSettings(**AIDS, **SCHEDULE)

    def fitted(labelled: list[Document], with_curve: bool) -> dict[str, Any]:
        only = Fit("dev", labelled, splits["dev"])
        plan = Resampling(labelled, splits["dev"], splits["test"], [only], only)
        built = build_examples(plan, labels, ViewSettings()).own
        state = new_state(built.scheme, frozen.record, settings, 1)
        parts = built.parts | {"dev": built.parts["held-out"]}
        with tempfile.TemporaryDirectory() as scratch:
            given = parts["train"], parts["dev"][:200], read, 1, Path(scratch, "checkpoint")
            network, _ = train_network(state, *given)
        result: dict[str, Any] = {"words": words_in(labelled)}
        for split in ("dev", "test"):
            ballots = predict_views(network, [each.view for each in parts[split]], read)
            views, tags = views_by_sentence(parts[split]), built.scheme.own_tags
            spans = (each.spans for each in vote(views, [ballots], tags, VoteSettings()))
            result[split] = score_documents(splits[split], with_word_spans(splits[split], spans)).f1
        if with_curve:
            rows = (read(each.words).astype(np.float32) for each in sentences_of(labelled))
            summed = [
                each.reshape(len(each), frozen.record.layers, -1).sum(axis=1) for each in rows
            ]
            points = measure_curve(labelled, linear_learner(summed, word_spans_of(labelled)))
            result["curve"] = [each.model_dump() for each in points]
        return result

    at_random = [fitted(each, number < 3) for number, each in enumerate(ways["random"])]
    picked = [at_random[0], *(fitted(each, False) for each in ways["picked"][1:])]
    return {"random": [at_random], "picked": [picked]}


def simulate(name: str, corpora: Path) -> dict[str, Any]:
    """By tagger, way of choosing, seed and round."""
    files = {split: corpora / name / file for split, file in FILES[name].items()}
    splits = {s: sentences_in(path, POOL if s == "train" else SCORED) for s, path in files.items()}
    runs = {
        way: [crf_rounds(splits, seed, way == "picked") for seed in SEEDS]
        for way in ("random", "picked")
    }
    crf = {way: [results for _, results in each] for way, each in runs.items()}
    first_seed = {way: each[0][0] for way, each in runs.items()}
    return {"crf": crf, "neural": neural_rounds(splits, ENCODERS[name], first_seed)}


def saving_row(found: dict[str, Any], split: str) -> str:
    """Where the mean curve of picking first reaches that of chance's last round."""
    mean = {
        way: np.mean([[(each["words"], each[split]) for each in seed] for seed in seeds], axis=0)
        for way, seeds in found.items()
    }
    (all_words, goal), picked = mean["random"][-1], mean["picked"]
    saved = "not reached"
    if (reached := np.flatnonzero(picked[:, 1] >= goal)).size:
        words, f1 = picked[max(0, reached[0] - 1) : reached[0] + 1].T
        saved = f"{1 - np.interp(goal, f1, words) / all_words:.0%}"
    return f"{picked[0, 1]:.3f} | {goal:.3f} | {picked[-1, 1]:.3f} | {saved}"


def forecasts(seeds: Iterable[Sequence[Any]], split: str) -> Iterator[tuple[bool, float]]:
    """Whether each range held the F of twice the words, and its width."""
    for rounds in seeds:
        for number in range(3):
            points = [Point(**each) for each in rounds[number]["curve"]]
            real, said = rounds[2 * number + 1][split], forecast(points, rounds[number][split])
            yield (said.low <= real <= said.high, said.high - said.low) if said else (False, 0.0)


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Results are kept here.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    split: Annotated[str, typer.Option(help="Tune on dev.")] = "test",
) -> None:
    found = {}
    for name in names or ENCODERS:
        if not (path := work / f"loop-{name}.json").exists():
            write_json(path, simulate(name, corpora))
        found[name] = read_json(path)
    print(
        "| tagger | corpus | F at first | at random | picked | words saved |\n" + "|---" * 6 + "|"
    )
    for tagger in ("crf", "neural"):
        for name, each in found.items():
            print(f"| {tagger} | {name} | {saving_row(each[tagger], split)} |")
    for tagger in ("crf", "neural"):
        seeds = chain.from_iterable(each[tagger]["random"] for each in found.values())
        held, widths = zip(*forecasts(seeds, split), strict=True)
        width = 100 * fmean(widths)
        print(f"{tagger}: {sum(held)} of {len(held)} forecasts held, {width:.1f} points wide.")


if __name__ == "__main__":
    typer.run(main)
