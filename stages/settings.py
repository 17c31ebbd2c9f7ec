"""Checks params.yaml, and writes each part to a file that only its readers depend on."""

import logging

from tagloom.core.files import atomic_folder, write_json
from tagloom.core.layout import Layout
from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.encoders.locate import check_encoder_exists
from tagloom.models.fast.settings import FastSettings, Teaching
from tagloom.models.neural.settings import FoldSettings
from tagloom.models.probe.settings import ProbeSettings
from tagloom.models.sharing.settings import SharingInputs
from tagloom.models.systems import list_systems
from tagloom.project.params import Params, cautions, load_params
from tagloom.project.plan import Plan

SECTIONS = ("corpus", "other", "crf", "sharing", "ensemble", "evaluation", "review", "report")


def parts_of(params: Params) -> dict[str, Settings]:
    parts: dict[str, Settings] = {name: getattr(params, name) for name in SECTIONS}
    if params.holds_out:
        refit = params.corpus.split.refit and not params.rules_out_refit
        split = params.corpus.split.model_copy(update={"folds": 0, "refit": refit})
        parts["corpus"] = params.corpus.model_copy(update={"split": split})
    parts["sharing-inputs"] = SharingInputs(
        **params.sharing.model_dump(include=set(SharingInputs.model_fields))
    )
    parts["fast"] = params.fast
    parts["fast-enabled"] = FastSettings(enabled=params.teaches)
    parts["teaching"] = Teaching(max_words=params.fast.max_words)
    parts["plan"] = Plan(run=params.run, seeds=params.seeds, folds=params.folds)
    parts["probe"] = ProbeSettings(encoders={n: params.variants[n].encoder for n in params.run})
    parts["seeds"] = Plan(run=[], seeds=params.seeds)
    for name in params.run:
        variant = params.variants[name]
        parts |= {f"variants/{name}/{part}": value for part, value in variant}
        folds = FoldSettings(
            folds=params.folds, seeds=params.seeds, train=variant.train, vote=variant.vote
        )
        parts[f"variants/{name}/folds"] = folds if params.folds else FoldSettings()
    return parts


def main(project: Layout) -> None:
    params = load_params(project.params)
    for encoder in {params.variants[name].encoder.name for name in params.run} - {"auto"}:
        check_encoder_exists(encoder)
    for caution in cautions(params):
        logging.getLogger("tagloom").warning(tr("Note: {caution}", caution=caution))
    with atomic_folder(project.settings) as draft:
        for name, part in parts_of(params).items():
            write_json(draft / f"{name}.json", part.model_dump(mode="json"))
    list_systems(project.variants, params.run)
