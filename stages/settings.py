"""Checks params.yaml, and writes each part to a file that only its readers depend on."""

import logging

from tagloom.core.files import atomic_folder, write_json
from tagloom.core.layout import Layout
from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.encoders.locate import check_encoder_exists
from tagloom.models.fast.settings import Teaching
from tagloom.models.probe.settings import ProbeSettings
from tagloom.models.systems import list_systems
from tagloom.project.params import Params, cautions, load_params
from tagloom.project.plan import Plan

SECTIONS = ("other", "crf", "sharing", "fast", "cues", "evaluation", "review", "report")


def parts_of(params: Params) -> dict[str, Settings | None]:
    parts: dict[str, Settings | None] = {name: getattr(params, name) for name in SECTIONS}
    parts["corpus"] = params.corpus.model_copy(update={"split": params.split_in_force})
    parts["teaching"] = Teaching(max_words=params.fast.max_words)
    parts["plan"] = Plan(run=params.run, seeds=params.seeds)
    parts["probe"] = ProbeSettings(encoders={n: params.variants[n].encoder for n in params.run})
    parts["seeds"] = Plan(run=[], seeds=params.seeds)
    for name in params.run:
        parts |= {f"variants/{name}/{part}": value for part, value in params.variants[name]}
    return parts


def main(project: Layout) -> None:
    params = load_params(project.params)
    for encoder in {params.variants[name].encoder.name for name in params.run} - {"auto"}:
        check_encoder_exists(encoder)
    for caution in cautions(params):
        logging.getLogger("tagloom").warning(tr("Note: {caution}", caution=caution))
    with atomic_folder(project.settings) as draft:
        for name, part in parts_of(params).items():
            write_json(draft / f"{name}.json", part and part.model_dump(mode="json"))
        for name, reason in params.reasons_off.items():
            place = project.switch(name).relative_to(project.settings)
            write_json(draft / place, reason and reason.record())
    list_systems(project.variants, params.run)
