"""The system that teaches, as a tagger that has seen none of the text that tests its student."""

import shutil
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.corpus.folds import APART, fold_count, in_fold
from tagloom.corpus.prepared import Prepared
from tagloom.models.fast.teaching import first_words
from tagloom.models.kinds import KINDS
from tagloom.models.predictions import Loading, Predictor, load_spans
from tagloom.models.systems import System
from tagloom.text.match_rule import Match
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

_DESCRIPTION, _TAGGER = "teacher.json", "tagger"
MOST_INT8_LOSS = 0.005
CHECKED_WORDS = 10_000


class Teacher(BaseModel):
    name: str
    title: str
    kind: str
    fold: int | None  # the one that it never saw, where there are folds
    # Whether that is faster here, and dev F holds. It is for `tag`: lessons are never in int8, or
    # they would depend on the CPU.
    int8: bool

    def predictor(self, folder: Path, loading: Loading) -> Predictor:
        return KINDS[self.kind].load(folder / _TAGGER, loading)

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """None where the fast model is off."""
        stored = read_json(folder / _DESCRIPTION)
        return None if stored is None else cls(**stored)


def no_teacher(folder: Path) -> None:
    write_json(folder / _DESCRIPTION, None)


def appoint(folder: Path, system: System, run: str, corpus: Prepared, match: Match) -> None:
    from tagloom.encoders.device import int8_is_faster  # only now is torch needed

    dev = corpus.split("dev")
    fold = APART if fold_count(dev) else None
    source = system.tagger(run) if fold is None else system.apart(run)
    shutil.copytree(source, folder / _TAGGER, copy_function=shutil.copyfile)
    tries = not KINDS[system.kind].one_core and int8_is_faster()
    teacher = Teacher(name=system.name, title=system.title, kind=system.kind, fold=fold, int8=tries)
    if tries:
        gold = first_words(iter(in_fold(dev, fold)), CHECKED_WORDS)
        exact = in_fold(load_spans(system.predictions("dev", run), "dev"), fold)[: len(gold)]
        found = teacher.predictor(folder, Loading(int8=True)).predict(gold)
        rough = with_word_spans(gold, (each.spans for each in found))
        before, after = (score_documents(gold, each, match).f1 for each in (exact, rough))
        teacher.int8 = after >= before - MOST_INT8_LOSS
    write_json(folder / _DESCRIPTION, teacher.model_dump())
