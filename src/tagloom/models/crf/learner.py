"""Fit CRFs side by side, in processes of their own.

CRFsuite shuffles with the C library's `rand()`, so only a fresh process repeats exactly.
"""

import gc
import multiprocessing
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from multiprocessing.context import BaseContext
from pathlib import Path

import numpy as np

from tagloom.core.errors import TagloomError
from tagloom.core.machine import core_count
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.models.crf.features import FeatureTable, PosSource
from tagloom.models.crf.fitting import Problem, fit
from tagloom.models.crf.japanese import can_be_analysed
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.document import Document, Sentence, Span, sentences_of
from tagloom.text.glossary import Glossary
from tagloom.text.reading import in_lower_case, is_caseless, leans_on_case
from tagloom.text.tags import spans_to_tags
from tagloom.text.words import word_spans_of

MOST_PROCESSES = 4  # each holds its own copy of the training set
TYPICAL_MARGIN = 5.0  # gave the likeliest dev tags on Dutch news, with each online learner
MARGIN_SENTENCES = 500
LEAST_CASED_SHARE = 0.2  # of the sentences. With fewer names in capitals, case matters little.


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    sentence: Sentence
    spans: tuple[Span, ...]  # in words


def examples_of(documents: Sequence[Document]) -> list[LabelledSentence]:
    return list(map(LabelledSentence, sentences_of(documents), word_spans_of(documents)))


def encode_problems(
    training_sets: Sequence[Sequence[LabelledSentence]],
    use_pos: bool,
    glossary: Glossary | None = None,
    by_case: bool = False,
) -> tuple[FeatureTable, list[Problem]]:
    """One table of features for all the sets."""
    sentences = (example.sentence for examples in training_sets for example in examples)
    source: PosSource = "file" if use_pos else "mecab" if can_be_analysed(sentences) else "none"
    table, problems = FeatureTable(source, by_case), []
    for examples in map(_with_copies, training_sets) if by_case else training_sets:
        if not examples:
            raise TagloomError(tr("There is no sentence to train on. Give more labelled text."))
        if use_pos and any(each.sentence.pos is None for each in examples):
            raise TagloomError(
                tr(
                    "`crf.pos` is true, but some training text has no parts of speech. Set it to "
                    "false, or use files with that column."
                )
            )
        sequences = [spans_to_tags(each.spans, len(each.sentence)) for each in examples]
        tags = sorted({tag for sequence in sequences for tag in sequence})
        places = {tag: place for place, tag in enumerate(tags)}
        targets = [[places[tag] for tag in sequence] for sequence in sequences]
        tokens = [table.encode(each.sentence, glossary) for each in examples]
        problems.append(Problem(tags, tokens, targets))
    return table, problems


def _with_copies(examples: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """And copies in lower case, which is how text in capitals is read too."""
    cased = (each for each in examples if not is_caseless(each.sentence.words))
    return [*examples, *(replace(e, sentence=in_lower_case(e.sentence)) for e in cased)]


def _fresh_processes() -> BaseContext:
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    # The slow imports happen once. Tagloom is not listed: the server ignores our `sys.path`.
    context.set_forkserver_preload(["numpy", "pycrfsuite", "pydantic.main", "tqdm"])
    return context


def _temperature(model: CrfModel, examples: Sequence[LabelledSentence]) -> float:
    """Online learners' weights have no natural scale, and their marginals would all be 0 or 1.

    So scale them until the median word's best tag leads its second by `TYPICAL_MARGIN`.
    """
    if len(model.tags) < 2:
        return 1.0
    sample = examples[:: max(1, len(examples) // MARGIN_SENTENCES)]
    ranked = np.sort(CrfTagger(model).emissions([each.sentence for each in sample]), axis=1)
    return float(np.median(ranked[:, -1] - ranked[:, -2])) / TYPICAL_MARGIN or 1.0


def fit_all(
    training_sets: Sequence[Sequence[LabelledSentence]],
    settings: CrfSettings,
    glossary: Glossary | None = None,
) -> list[CrfModel]:
    """A model for each set, which answers in the labels that the set holds."""
    if not training_sets:
        return []
    cased = [leans_on_case(each.sentence.words) for examples in training_sets for each in examples]
    by_case = sum(cased) > LEAST_CASED_SHARE * len(cased)
    table, problems = encode_problems(training_sets, settings.pos, glossary, by_case)
    # Sets can be equal but for their labels' names, as when correction changes nothing.
    distinct: dict[tuple[bytes, ...], int] = {}
    fitted_as = [distinct.setdefault(each.numbers(), n) for n, each in enumerate(problems)]
    workers = min(core_count(), MOST_PROCESSES, len(distinct))
    longest_first = sorted(distinct.values(), key=lambda n: -sum(map(len, problems[n].tokens)))
    fits_each = None if settings.learner == "lbfgs" else 1  # only the others shuffle
    with (
        tempfile.TemporaryDirectory(prefix="tagloom-crf-") as scratch,
        ProcessPoolExecutor(
            workers, _fresh_processes(), gc.disable, max_tasks_per_child=fits_each
        ) as pool,
        progress_bar(tr("Fitting CRFs"), len(distinct), tr("fits")) as bar,
    ):
        try:
            futures = {
                n: pool.submit(fit, table, problems[n], settings, Path(scratch, str(n)))
                for n in longest_first
            }
            for future in as_completed(futures.values()):
                future.result()
                bar.update()
        except BrokenProcessPool as error:
            raise TagloomError(
                tr(
                    "A CRFsuite process was stopped, most often for lack of memory. Free some "
                    "memory or train on less text, then run again."
                )
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)
    models = []
    for n, examples in enumerate(training_sets):
        model = replace(futures[fitted_as[n]].result(), tags=problems[n].tags, glossary=glossary)
        if settings.learner != "lbfgs":
            model = replace(model, temperature=_temperature(model, examples))
        models.append(model.answering(sorted({s.label for each in examples for s in each.spans})))
    return models
