"""The system that teaches. It is its first round's tagger, so that round can test the student."""

import shutil
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.corpus.resampling import Resampling
from tagloom.encoders.device import int8_is_faster
from tagloom.models.fast.teaching import first_words
from tagloom.models.kinds import KINDS
from tagloom.models.predictions import load_spans
from tagloom.models.protocol import Loading, Predictor, predictions_of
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
    # Whether that is faster here, and dev F holds. It is for `tag`: lessons are never in int8, or
    # they would depend on the CPU.
    int8: bool

    def predictor(self, folder: Path, loading: Loading) -> Predictor:
        return KINDS[self.kind].load(folder / _TAGGER, loading)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**read_json(folder / _DESCRIPTION))


def appoint(folder: Path, system: System, run: str, plan: Resampling, match: Match) -> None:
    first = plan.rounds[0]
    source = system.tagger(run) if first is plan.final else system.first_round_tagger(run)
    shutil.copytree(source, folder / _TAGGER, copy_function=shutil.copyfile)
    tries = not KINDS[system.kind].one_core and int8_is_faster()
    teacher = Teacher(name=system.name, title=system.title, kind=system.kind, int8=tries)
    if tries:
        gold = first_words(iter(first.predicts), CHECKED_WORDS)
        said = {each.id: each for each in load_spans(system.predictions(run), plan.held_out_name)}
        found = predictions_of(teacher.predictor(folder, Loading(int8=True)), gold)
        exact, rough = [said[d.id] for d in gold], with_word_spans(gold, (e.spans for e in found))
        before, after = (score_documents(gold, each, match).f1 for each in (exact, rough))
        teacher.int8 = after >= before - MOST_INT8_LOSS
    write_json(folder / _DESCRIPTION, teacher.model_dump())
