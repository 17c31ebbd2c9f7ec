"""Combines systems into one. No prediction's weights were fitted on its own document."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.core.files import write_json
from tagloom.core.messages import Message
from tagloom.corpus.folds import APART, fold_count, own_folds, sentence_folds
from tagloom.models.ensemble.mixture import fit_weights, mix_layers
from tagloom.models.ensemble.tagger import DESCRIPTION, FORMAT_VERSION, Member
from tagloom.models.predictions import load_predictions, load_spans, save_predictions
from tagloom.models.systems import System
from tagloom.text.document import Document, sentences_of
from tagloom.text.match_rule import Match
from tagloom.text.scores import score_documents
from tagloom.text.tags import spans_to_tags
from tagloom.text.words import word_spans_of

NAME = "ensemble"
FOLDS = 5

Splits = Mapping[str, Sequence[Document]]


def _run_of(member: System, number: int) -> str:
    """A member with one run, such as the CRF, serves each of the ensemble's."""
    return member.runs[number % len(member.runs)]


def _likelihoods(member: System, split: str, documents: Sequence[Document]) -> NDArray[np.float32]:
    """For each word, the probability that the member's runs give its gold tag."""
    labelled = zip(word_spans_of(documents), sentences_of(documents), strict=True)
    gold = [tag for spans, sentence in labelled for tag in spans_to_tags(spans, len(sentence))]
    by_run = []
    for run in member.runs:
        tags, sentences = load_predictions(member.predictions(split, run), split)
        marginals = np.concatenate([each.marginals for each in sentences])
        by_run.append(marginals[np.arange(len(gold)), list(map(tags.index, gold))])
    return np.asarray(np.mean(by_run, axis=0))


def _weigh(
    members: Sequence[System], splits: Splits
) -> tuple[NDArray[np.float64], dict[str, NDArray[np.int64]], list[NDArray[np.float64]]]:
    """The weights from all held-out text; each held-out sentence's fold; each fold's weights."""
    folds, tables, word_folds = {}, [], []
    for split in ("train", "dev"):
        if all(member.has(split) for member in members):
            lengths = [len(sentence) for sentence in sentences_of(splits[split])]
            if fold_count(splits[split]) > 1:
                folds[split] = own_folds(splits[split])
            else:
                folds[split] = sentence_folds(splits[split], max(1, min(FOLDS, len(lengths))))
            word_folds.append(np.repeat(folds[split], lengths))
            tables.append(np.stack([_likelihoods(m, split, splits[split]) for m in members], 1))
    table, fold_of = np.concatenate(tables), np.concatenate(word_folds)
    if fold_count(splits["test"]):
        folds["test"] = folds["dev"]
    by_fold = [fit_weights(table[fold_of != fold]) for fold in range(fold_of.max() + 1)]
    return fit_weights(table), folds, by_fold


def save_ensemble(
    folder: Path, members: Sequence[System], splits: Splits, match: Match, layers: int = 1
) -> None:
    """Writes nothing where one member would have all the weight."""
    weights, folds, fold_weights = _weigh(members, splits)
    used = [(member, float(w)) for member, w in zip(members, weights, strict=True) if w]
    if len(used) < 2:
        return

    def dev_f1(member: System) -> float:
        runs = (load_spans(member.predictions("dev", run), "dev") for run in member.runs)
        return float(np.mean([score_documents(splits["dev"], each, match).f1 for each in runs]))

    shares = [Message("member", {"title": member.title, "weight": w}) for member, w in used]
    system = System(
        folder=folder,
        name=NAME,
        title=NAME,
        kind=NAME,
        about=[Message(NAME), *shares],
        entry=(NAME,),
        against=max(members, key=dev_f1).name,
        runs=max((member.runs for member, _ in used), key=len),
    )
    for number, run in enumerate(system.runs):
        for split in sorted({"test", *folds}):
            held = [member.predictions(split, _run_of(member, number)) for member in members]
            loaded = [[load_predictions(each, split, n) for each in held] for n in range(layers)]
            tags, opinions = loaded[0][0][0], [[own for _, own in layer] for layer in loaded]
            if split in folds:
                by_fold = [mix_layers(opinions, each.tolist(), tags) for each in fold_weights]
                found = [by_fold[fold][at] for at, fold in enumerate(folds[split])]
            else:
                found = mix_layers(opinions, weights.tolist(), tags)
            save_predictions(system.predictions(split, run), split, splits[split], tags, found)
        _save_tagger(system.tagger(run), used, number, System.tagger)
        if fold_count(splits["dev"]):
            apart = [(m, float(w)) for m, w in zip(members, fold_weights[APART], strict=True) if w]
            _save_tagger(system.apart(run), apart, number, System.apart)
        system.settings[run] = {
            member.name: {"weight": w, **member.settings[_run_of(member, number)]}
            for member, w in used
        }
    system.save()


def _save_tagger(
    folder: Path,
    used: Sequence[tuple[System, float]],
    number: int,
    tagger_of: Callable[[System, str], Path],
) -> None:
    members = []
    for place, (member, weight) in enumerate(used, 1):
        members.append(Member(kind=member.kind, weight=weight, folder=f"member-{place}"))
        source = tagger_of(member, _run_of(member, number))
        shutil.copytree(source, folder / members[-1].folder, copy_function=shutil.copyfile)
    stored = {"version": FORMAT_VERSION, "members": [each.model_dump() for each in members]}
    write_json(folder / DESCRIPTION, stored)
