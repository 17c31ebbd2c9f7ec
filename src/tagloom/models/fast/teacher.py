"""The system that teaches. It is its first round's tagger, so that round can test the student."""

import shutil
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.corpus.resampling import Resampling
from tagloom.models.kinds import KINDS
from tagloom.models.protocol import Loading, Predictor
from tagloom.models.systems import System

_DESCRIPTION, TAGGER = "teacher.json", "tagger"


class Teacher(BaseModel):
    name: str
    title: str
    kind: str

    def predictor(self, folder: Path, loading: Loading) -> Predictor:
        return KINDS[self.kind].load(folder / TAGGER, loading)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**read_json(folder / _DESCRIPTION))


def appoint(folder: Path, system: System, run: str, plan: Resampling) -> None:
    shutil.copytree(system.tested_tagger(run, plan), folder / TAGGER, copy_function=shutil.copyfile)
    teacher = Teacher(name=system.name, title=system.title, kind=system.kind)
    write_json(folder / _DESCRIPTION, teacher.model_dump())
