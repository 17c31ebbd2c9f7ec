"""Where everything is in a project. dvc.yaml names the same paths to DVC."""

import os
from dataclasses import dataclass
from pathlib import Path

# Each saved model's folder, and the kind of tagger that it is kept for.
MODELS: dict[str, str | None] = {
    "model": None,
    "model-medium": "cascade",
    "model-fast": "fast",
    "model-crf": "crf",
}
VECTOR_CACHE = "TAGLOOM_VECTOR_CACHE"


class _At:
    def __init__(self, path: str) -> None:
        self.path = path

    def __get__(self, project: "Layout", _: type) -> Path:
        return project.root / self.path


@dataclass(frozen=True)
class Layout:
    root: Path = Path()

    marker = _At("tagloom-project.json")
    params = _At("params.yaml")
    pipeline = _At("dvc.yaml")
    lock = _At("dvc.lock")
    dvc = _At(".dvc")
    busy = _At(".dvc/tmp/tagloom.lock")  # not in .tagloom/, which users may delete at any time
    data = _At("data")
    added = _At("data/added")
    offered = _At("data/offered")
    set_aside = _At("set-aside")
    quick = _At("quick")  # a project of its own, for `run --quick`
    own_code = _At("src")  # the checkout has one, as do projects of format 1

    out = _At("out")
    code = _At("out/code")
    locale = _At("out/code/locale.json")  # of the model card and the reports
    made = _At("out/made")
    settings = _At("out/settings")
    read = _At("out/read")
    corpus = _At("out/corpus/a")
    other = _At("out/corpus/b")
    sample = _At("out/corpus/unlabelled.jsonl")
    details = _At("out/details")
    cross_predict = _At("out/sharing/cross-predict")
    candidates = _At("out/sharing/candidates")
    agreement = _At("out/sharing/agreement")
    correction = _At("out/sharing/correction")
    probe = _At("out/probe")
    # These three, and `variants`, have an entry for each variant.
    views = _At("out/views")
    passages = _At("out/passages")
    vectors = _At("out/vectors")
    # Every system that learns from labels alone is somewhere in `taggers`.
    taggers = _At("out/taggers")
    variants = _At("out/taggers/variants")
    crfs = _At("out/taggers/crf")
    crf = _At("out/taggers/crf/alone")
    glossary_crf = _At("out/taggers/crf/glossary")
    conditions = _At("out/taggers/crf/sharing")
    ensemble = _At("out/ensemble")
    teacher = _At("out/teacher")
    lessons = _At("out/lessons")
    student = _At("out/student")
    cascade = _At("out/cascade")
    summary = _At("out/summary.json")
    held_out = _At("out/held-out.jsonl")  # what out/model said of the test text
    curve = _At("out/curve.json")

    reports = _At("reports")
    scores = _At("reports/summary.json")
    versions = _At("reports/versions.json")
    page = _At("reports/index.html")
    plots = _At("reports/plots")
    corpus_report = _At("reports/corpus")
    sharing_report = _At("reports/sharing")
    review = _At("reports/review")

    # Outside DVC's view.
    scratch = _At(".tagloom")
    vector_cache = _At(".tagloom/vectors")
    checkpoints = _At(".tagloom/checkpoints")
    speeds = _At(".tagloom/speed-by-model.json")
    origins = _At(".tagloom/origins.json")
    first_offers = _At(".tagloom/offered.json")  # where version 1 of `offered` was kept
    last_lock = _At(".tagloom/last.lock")
    log = _At(".tagloom/run.log")

    def model(self, name: str) -> Path:
        return self.out / name

    @property
    def systems(self) -> list[Path]:
        return [self.taggers, self.ensemble, self.student, self.cascade]

    def encoder(self, variant: str) -> Path:
        """Its settings, with a definite name."""
        return self.probe / "encoders" / f"{variant}.json"

    def trained(self, variant: str, seed: int) -> Path:
        return self.out / "trained" / variant / str(seed)

    def ballots(self, variant: str, seed: int, split: str) -> Path:
        return self.out / "ballots" / variant / str(seed) / f"{split}.safetensors"

    def part(self, name: str, variant: str | None = None) -> Path:
        """A part of params.yaml, as the `settings` stage resolved it."""
        folder = self.settings if variant is None else self.settings / "variants" / variant
        return folder / f"{name}.json"

    def switch(self, name: str) -> Path:
        """It holds the reason why the switch is off, or null."""
        return self.settings / "switches" / f"{name}.json"

    @property
    def vectors_in_use(self) -> Path:
        """The project's own cache, unless several projects share one."""
        return Path(os.environ.get(VECTOR_CACHE, self.vector_cache))

    @property
    def with_text(self) -> list[Path]:
        """The folders that hold corpus text, or what is made from it."""
        kept = [self.data, self.dvc, self.set_aside]
        return [*kept, self.out, self.reports, self.quick, self.scratch]

    @property
    def for_people(self) -> list[Path]:
        """The outputs that people open, and so may write in."""
        files = [self.scores, self.versions, self.page]
        folders = [self.plots, self.corpus_report, self.sharing_report, self.review]
        return [*map(self.model, MODELS), *files, *folders]
