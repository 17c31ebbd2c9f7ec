"""Reads params.yaml, and names the key, the line and the fix for each mistake in it."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, get_args

from pydantic import BaseModel, Field, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, RoundTripConstructor
from ruamel.yaml.error import YAMLError

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.settings import CorpusSettings, SplitSettings
from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.review.settings import ReviewSettings
from tagloom.models.augment.settings import VoteSettings
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.ensemble.settings import EnsembleSettings
from tagloom.models.fast.settings import FastSettings
from tagloom.models.neural.settings import TrainSettings, Variant
from tagloom.models.sharing.settings import SharingSettings
from tagloom.project.plan import Plan
from tagloom.project.report_settings import ReportSettings
from tagloom.project.validation import validation_text
from tagloom.text.denial.settings import CueSettings
from tagloom.text.document import SPLITS
from tagloom.text.match_rule import EvaluationSettings

MAX_BYTES = 1_000_000
INHERITED = ("encoder", "train", "vote")
_VARIANT_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
Location = Sequence[int | str]


class Params(Plan):
    """Each of `variants` has the top-level `encoder`, `train` and `vote` merged in."""

    corpus: CorpusSettings
    """Your labelled text, and your archive."""
    other: CorpusSettings = CorpusSettings()
    """A second corpus with other labels. It takes the keys of `corpus`, but is never split, and its
    files can only be `train`, `dev` and `test`."""
    encoder: EncoderSettings = EncoderSettings()
    """The pretrained language model that every variant starts from."""
    train: TrainSettings = TrainSettings()
    """How the papers' network is trained. The fine-tuned tagger does not use these."""
    vote: VoteSettings = VoteSettings()
    variants: dict[str, Variant] = Field(default={"baseline": Variant()})
    """Your named ways to train a tagger. Write any name for NAME."""
    crf: CrfSettings = CrfSettings()
    """The CRF, a quick tagger that is always trained."""
    sharing: SharingSettings = SharingSettings()
    ensemble: EnsembleSettings = EnsembleSettings()
    fast: FastSettings = FastSettings()
    """The small, fast model that learns from the best one."""
    cues: CueSettings = CueSettings()
    """Your own words for what a text denies or doubts. Three dots stand for the span."""
    evaluation: EvaluationSettings = EvaluationSettings()
    review: ReviewSettings = ReviewSettings()
    report: ReportSettings = ReportSettings()

    @property
    def shares(self) -> bool:
        return bool(self.other.files) and self.sharing.enabled

    @property
    def has_glossary(self) -> bool:
        return "glossary" in self.corpus.files

    @property
    def rules_out_refit(self) -> str | None:
        """The setting that needs dev to be held out of all training."""
        networks = (each for each in map(self.variants.__getitem__, self.run) if not each.fine_tune)
        uses_paper = any(each.train.recipe == "paper" for each in networks)
        return "`recipe: paper`" if uses_paper else None

    @property
    def rules_out_folds(self) -> str | None:
        """The first setting that needs a dev split."""
        split, limits = self.corpus.split, self.corpus.max_sentences
        needs = {
            "`corpus.files.dev`": "dev" in self.corpus.files,
            tr("`corpus.split.dev` or `.test`"): {"dev", "test"} & split.model_fields_set,
            "`corpus.split.dev_values`": split.dev_values,
            "`corpus.max_sentences.dev`": limits.get("dev"),
        }
        return self.rules_out_refit or next(
            (name for name, needed in needs.items() if needed), None
        )

    @property
    def split_in_force(self) -> SplitSettings:
        split = self.corpus.split
        folds = 0 if self.rules_out_folds else split.folds
        refit = split.refit and not self.rules_out_refit
        return split.model_copy(update={"folds": folds, "refit": refit})

    @property
    def reasons_off(self) -> dict[str, Message | None]:
        """For each switch of the pipeline, why it is off. None where it is on."""
        wants_fast = (
            "archive" in self.corpus.files if self.fast.enabled is None else self.fast.enabled
        )
        reasons = {
            "glossary": not self.has_glossary and "no_glossary",
            "sharing": not self.shares
            and ("no_second_corpus" if self.sharing.enabled else "disabled"),
            "variants": not self.run and "no_variants",
            "ensemble": not (self.ensemble.enabled and self.run) and "ensemble_off",
            "fast": not (wants_fast and self.run) and "fast_off",
        }
        return {switch: Message(code) if code else None for switch, code in reasons.items()}


def load_params(path: Path) -> Params:
    given = read_yaml(path)
    try:
        # The shared parts go first, so that a mistake there is not repeated for each variant.
        Params.model_validate({key: value for key, value in given.items() if key != "variants"})
        params = Params.model_validate(_with_inherited(given))
    except ValidationError as error:
        problems = [_explain(each) for each in error.errors()]
    else:
        problems = _conflicts(params, path.parent)
    if problems:
        lines = {f"{path}{_locate(given, where)}: {what}": None for where, what in problems}
        raise TagloomError("\n".join(lines))
    return params


def cautions(params: Params) -> Iterator[str]:
    """Legal settings that may not measure what their author means to."""
    if params.corpus.split.folds and (cause := params.rules_out_folds):
        yield tr(
            "{cause} asks for a dev split, so `corpus.split.folds` is not used. Set it to 0, and "
            "list several `seeds`, so that verdicts cover the luck of training.",
            cause=cause,
        )
    if params.corpus.split.refit and (cause := params.rules_out_refit):
        yield tr(
            "{cause} needs a dev split that nothing trains on, so `corpus.split.refit` is not "
            "used.",
            cause=cause,
        )
    trains = {n: params.variants[n].train for n in params.run if not params.variants[n].fine_tune}
    length = {"recipe", "epochs", "min_updates", "batch_size", "head_first"}
    paper = TrainSettings(recipe="paper")
    for name, train in trains.items():
        baseline = trains.get("baseline", train)
        if train.model_dump(include=length) != baseline.model_dump(include=length):
            yield tr(
                "{name} trains for another length than baseline, and its verdict includes that.",
                name=name,
            )
        own = [key for key, value in train if value != getattr(paper, key)]
        if train.recipe == "paper" and own:
            yield tr(
                "{name} is the paper's recipe but for {own}, which `train` sets.",
                name=name,
                own=", ".join(own),
            )


class _Constructor(RoundTripConstructor):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:  # it looks like a date or a number, and is none
            problem = tr("{error}. Put the value in quotation marks if it is text.", error=error)
            raise ConstructorError(problem=problem, problem_mark=node.start_mark) from None


def read_yaml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise TagloomError(
            tr(
                "{path} is over {limit:,} bytes, too large to be settings.",
                path=path,
                limit=MAX_BYTES,
            )
        )
    yaml = YAML()
    yaml.Constructor = _Constructor
    try:
        given = yaml.load(path)
    except (YAMLError, RecursionError) as error:
        raise TagloomError(
            tr("{path} is not valid UTF-8 YAML. Mend it here:\n{error}", path=path, error=error)
        ) from error
    if not isinstance(given, dict):
        raise TagloomError(
            tr("{path} must hold keys such as `corpus:`. See docs/settings.md.", path=path)
        )
    return given


def _with_inherited(given: dict[str, Any]) -> dict[str, Any]:
    def merged(variant: Any) -> Any:
        variant = {} if variant is None else variant
        if not isinstance(variant, dict):
            return variant
        parts = dict(variant)
        for part in INHERITED:
            shared, own = given.get(part, {}), variant.get(part, {})
            if isinstance(own, dict):
                # One recipe's learning rate and batch size mean nothing in the other.
                recipe = shared.get("recipe", "laptop")
                parts[part] = {**shared, **own} if own.get("recipe", recipe) == recipe else own
        return parts

    variants = given.get("variants", {"baseline": None})
    if not isinstance(variants, dict):
        return given
    return dict(given) | {"variants": {name: merged(each) for name, each in variants.items()}}


def _conflicts(params: Params, root: Path) -> list[tuple[Location, str]]:
    problems: list[tuple[Location, str]] = []
    if not params.corpus.files:
        problems.append((["corpus", "files"], tr("name a `train` file")))
    for key in sorted(params.other.files.keys() - set(SPLITS)):
        problems.append((["other", "files", key], tr("name it under `corpus.files`")))
    for section, corpus in (("corpus", params.corpus), ("other", params.other)):
        for split, file in corpus.files.items():
            if not (root / file).exists():
                fix = tr(
                    "{file} does not exist. Paths are relative to params.yaml, and `~` is not "
                    "expanded.",
                    file=file,
                )
                problems.append(([section, "files", split], fix))
    for name in params.run:
        if name not in params.variants:
            problems.append(
                (
                    ["run"],
                    tr(
                        "{name!r} is not one of `variants`{hint}",
                        name=name,
                        hint=_hint(name, [*params.variants]),
                    ),
                )
            )
        elif name == "crf" or not _VARIANT_NAME.fullmatch(name):
            fix = tr("use letters, digits, - and _ for a variant's name, and not `crf`")
            problems.append((["variants", name], fix))
        elif name == "ensemble" and params.ensemble.enabled:
            problems.append((["variants", name], tr("the ensemble has this name; choose another")))
        elif params.variants[name].views.glossary and not params.has_glossary:
            fix = tr("this needs a glossary: set `corpus.files.glossary`")
            problems.append((["variants", name, "views", "glossary"], fix))
        elif params.variants[name].views.other != "none" and not params.shares:
            fix = tr("this needs a second corpus: set `other.files` and `sharing.enabled`")
            problems.append((["variants", name, "views", "other"], fix))
    return problems


def _explain(error: Mapping[str, Any]) -> tuple[Location, str]:
    where = error["loc"]
    if where == ("fast", "minutes"):
        return where, tr(
            "delete this key. The teacher's work is bounded by `fast.max_words`, so that every "
            "machine makes the same model. Set that to `auto`, which goes by the teacher's size, "
            "or to a number of words."
        )
    if where in (("folds",), ("crf", "folds"), ("corpus", "folds")):
        return where, tr("delete this key. To cross-validate, set `corpus.split.folds`.")
    if error["type"] == "extra_forbidden":
        return where, tr("unknown key{hint}", hint=_hint(str(where[-1]), _keys_at(where[:-1])))
    message = validation_text(error)
    if error["type"] == "union_tag_not_found":
        message = tr("add `form`: stepped, linear or constant")
    elif error["type"] == "model_type":
        message = tr("expected keys and values, or {}")
    given = error["input"]
    return where, message if isinstance(given, dict | list) else tr(
        "{message} (it is {given!r})", message=message, given=given
    )


def _hint(word: str, choices: Sequence[str]) -> str:
    if close := difflib.get_close_matches(word, choices, n=1):
        return tr("; did you mean `{key}`?", key=close[0])
    return tr("; use one of {choices}", choices=", ".join(choices)) if choices else ""


def _keys_at(where: Location) -> list[str]:
    kind: Any = Params
    for key in where:
        fields = getattr(kind, "model_fields", None)
        if fields is None:
            kind = (get_args(kind) or [None])[-1]  # a mapping's values
        elif key in fields:
            kind = fields[key].annotation
            kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
    return list(kind.model_fields) if isinstance(kind, type) and issubclass(kind, BaseModel) else []


def _locate(given: Any, where: Location) -> str:
    """ ", line N: a.b.c", as far as the file has that key."""
    line, keys = "", []
    for key in where:
        if isinstance(given, dict) and key in given:
            if (place := getattr(given, "lc", None)) and key in (place.data or ()):
                line = tr(", line {line}", line=place.key(key)[0] + 1)
            keys.append(str(key))
            given = given[key]
    return f"{line}: {'.'.join(keys or map(str, where))}"
