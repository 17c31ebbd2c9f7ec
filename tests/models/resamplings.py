"""Resamplings of documents that a test has already cut into words and put in splits."""

from tagloom.corpus.describe import sizes
from tagloom.corpus.prepared import Prepared, save_prepared
from tagloom.corpus.resampling import FINAL, Fit, Resampling
from tagloom.text.document import labels_of


def with_dev(train, dev=(), test=()):
    only = Fit("dev", train, dev)
    return Resampling(train, dev, test, [only], only)


def with_folds(train, count, test=()):
    """The documents are dealt to the folds in turn."""
    rounds = []
    for number in range(count):
        learns = [each for at, each in enumerate(train) if at % count != number]
        rounds.append(Fit(f"fold-{number + 1}", learns, train[number::count]))
    return Resampling(train, train, test, rounds, Fit(FINAL, train), "cv")


def stored(folder, plan, language="en"):
    labels = labels_of([*plan.train, *plan.held_out, *plan.test])
    info = {"language": language, "labels": labels, "layers": 1, "affixes": {}}
    save_prepared(folder, info | {"sizes": {"train": sizes(plan.train)}}, plan, {})
    return Prepared(folder)
