"""How many of the ten most similar reports share the query's coded columns, against BM25.

python -m benchmarks.answers.similar --work FOLDER

The queries are records that the model did not learn from, and no record with a query's own text
counts. Copies count once.
BM25's terms, k1 and b are chosen for each archive on the dev queries, which are also those
that Tagloom's one set of weights was chosen on. Both are then scored on other queries.
"""

import random
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import numpy as np
import simplemma
import typer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from benchmarks.answers.archives import SOURCES, Work, labelled_spans, tagged_file
from tagloom.answers.opening import Source
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import Question
from tagloom.answers.query.similar import matches
from tagloom.formats.containers.key_paths import flattened
from tagloom.formats.registry import read_corpus
from tagloom.text.breaks import japanese_entries

DEV, TEST, TOP = 400, 1_000, 10


class Queries:
    def __init__(self, work: Path, name: str) -> None:
        documents = read_corpus(tagged_file(work, name)).documents
        self.texts = [unicodedata.normalize("NFKC", each.text).lower() for each in documents]
        cells = (dict(flattened(each.meta)) for each in documents)
        codes = [str([own[key] for key in SOURCES[name].codes]) for own in cells]
        self.codes, self.copies = (
            np.unique(e, return_inverse=True)[1] for e in (codes, self.texts)
        )
        learned = labelled_spans(name)
        free = [at for at, text in enumerate(self.texts) if at not in learned and text.strip()]
        chosen = random.Random(0).sample(free, DEV + TEST)
        self.dev, self.test = chosen[:DEV], chosen[DEV:]

    def share(self, query: int, ranked: np.ndarray) -> float:
        ranked = ranked[np.sort(np.unique(self.copies[ranked], return_index=True)[1])]
        others = ranked[self.copies[ranked] != self.copies[query]][:TOP]
        return (self.codes[others] == self.codes[query]).sum() / TOP

    def shares(self, queries: list[int], scores: np.ndarray) -> np.ndarray:
        best = np.argpartition(-scores, 100)[:, :100]
        ranked = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
        return np.array(list(map(self.share, queries, ranked)))


def analyzers(name: str) -> dict[str, Callable[[str], list[str]]]:
    if name.startswith("ja"):
        return {
            "pairs of characters": lambda text: [text[n : n + 2] for n in range(len(text) - 1)],
            "MeCab's lemmas": lambda text: [each.lemma for each in japanese_entries(text)],
            "MeCab's nouns and verbs": lambda text: [
                e.lemma
                for e in japanese_entries(text)
                if e.part_of_speech[:2] in ("名詞", "動詞", "")
            ],
        }

    def words(text: str) -> list[str]:
        return re.findall(r"\w+", text)

    return {
        "words": words,
        "lemmas": lambda text: [simplemma.lemmatize(each, "en") for each in words(text)],
        "lemmas, less stop words": lambda text: [
            simplemma.lemmatize(e, "en")
            for e in words(text)
            if e not in ENGLISH_STOP_WORDS - {"back"}
        ],
    }


def bm25_runs(
    name: str, texts: list[str]
) -> Iterator[tuple[str, Callable[[list[int]], np.ndarray]]]:
    for terms, analyzer in analyzers(name).items():
        counts = CountVectorizer(analyzer=analyzer, dtype=np.float32).fit_transform(texts)
        having, lengths = np.bincount(counts.indices), np.asarray(counts.sum(1)).ravel()
        rarity = np.log1p((len(texts) - having + 0.5) / (having + 0.5)).astype(np.float32)
        for k1, b, repeats in product((0.6, 1.2, 2.4, 4.8, 9.6), (0.4, 0.75, 1.0), (0.5, 1)):
            weights, asked = counts.copy(), counts.power(repeats)
            norms = np.repeat(1 + b * (lengths / lengths.mean() - 1), np.diff(counts.indptr))
            weights.data *= rarity[counts.indices] / (counts.data + k1 * norms)
            yield (
                f"{terms}, k1 {k1}, b {b}, the query's counts to the power {repeats}",
                lambda rows, w=weights, a=asked: (w @ a[rows].toarray().T).T,
            )


def main(work: Work) -> None:
    for name in (name for name, source in SOURCES.items() if source.codes):
        queries = Queries(work, name)
        setting, score = max(
            bm25_runs(name, queries.texts),
            key=lambda run: queries.shares(queries.dev, run[1](queries.dev)).mean(),
        )
        peer = queries.shares(queries.test, score(queries.test))
        with Source.plain(tagged_file(work, name)).opened() as archive:
            Answer(archive, Question())
            found = (matches(archive, queries.texts[each], 200) for each in queries.test)
            ranked = (np.array([each.record for each in own], int) for own in found)
            own = np.array(list(map(queries.share, queries.test, ranked)))
        margin = 1.96 * (own - peer).std() / TEST**0.5
        print(
            f"{name}: Tagloom {own.mean():.1%}, BM25 {peer.mean():.1%} ({setting}); "
            f"{100 * (own - peer).mean():+.1f} ± {100 * margin:.1f} points",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
