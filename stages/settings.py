"""Checks params.yaml, and writes each part to a file that only its readers depend on."""

from pathlib import Path

from stages._stage import run
from tagloom.encoding.locate import check_encoder_exists
from tagloom.files import atomic_folder, write_json
from tagloom.neural.settings import FoldSettings
from tagloom.settings import Settings
from tagloom.sharing.settings import SharingInputs
from tagloom.workspace.params import Params, cautions, load_params
from tagloom.workspace.plan import Plan

SECTIONS = ("corpus", "other", "crf", "sharing", "evaluation", "review", "report")


def parts_of(params: Params) -> dict[str, Settings]:
    parts: dict[str, Settings] = {name: getattr(params, name) for name in SECTIONS}
    parts["sharing-inputs"] = SharingInputs(
        **params.sharing.model_dump(include=set(SharingInputs.model_fields))
    )
    parts["plan"] = Plan(run=params.run, seeds=params.seeds, folds=params.folds)
    parts["seeds"] = Plan(run=[], seeds=params.seeds)
    for name in params.run:
        variant = params.variants[name]
        parts |= {f"variants/{name}/{part}": value for part, value in variant}
        folds = FoldSettings(
            folds=params.folds, seeds=params.seeds, train=variant.train, vote=variant.vote
        )
        parts[f"variants/{name}/folds"] = folds if params.folds else FoldSettings()
    return parts


def main() -> None:
    params = load_params(Path("params.yaml"))
    for encoder in {params.variants[name].encoder.name for name in params.run} - {"auto"}:
        check_encoder_exists(encoder)
    for caution in cautions(params):
        print(f"Note: {caution}")
    with atomic_folder(Path("out/settings")) as draft:
        for name, part in parts_of(params).items():
            write_json(draft / f"{name}.json", part.model_dump(mode="json"))


if __name__ == "__main__":
    run(main)
