"""Save the variant chosen on dev as out/model, and the CRFsuite tagger as out/model-crf."""

from pathlib import Path
from typing import Any

from stages._stage import run
from tagloom.files import atomic_folder, read_json
from tagloom.tagging.export import Trained, copy_folder, export_model, export_note

OUT = Path("out")
CORPUS = OUT / "corpus/a"
SETTINGS = OUT / "settings"
POS_NOTE = (
    "The CRF was trained with `crf.pos: true`, on parts of speech from the corpus file, and new "
    "text has none. Set `crf.pos: false` in params.yaml and run `tagloom run` again."
)


def crf_tagger(summary: dict[str, Any]) -> Trained:
    """The CRF with sharing where that won on dev, and else the one trained on A alone."""
    name, model, predictions = "crf", OUT / "trained/crf", OUT / "predictions/crf/1"
    settings = {"crf": read_json(SETTINGS / "crf.json")}
    condition = ((summary.get("sharing") or {}).get("a") or {}).get("best", "org")
    shared = OUT / "sharing/train/a" / condition
    if condition != "org" and (shared / "model").is_dir():
        name, model, predictions = f"crf with sharing ({condition})", shared / "model", shared
        settings["sharing"] = read_json(SETTINGS / "sharing.json")

    def save(folder: Path) -> dict[str, Any]:
        copy_folder(model, folder)
        return settings

    return Trained(name, "crf", predictions, save)


def neural_tagger(variant: str, best_run: str) -> Trained:
    from tagloom.neural.export import export_neural

    seeds = read_json(SETTINGS / "plan.json")["seeds"] if best_run == "all" else [best_run]
    runs = [OUT / "trained" / variant / str(seed) for seed in seeds]

    def save(folder: Path) -> dict[str, Any]:
        folder.mkdir()
        described = export_neural(runs, SETTINGS / "variants" / variant, folder)
        return {**described, "seeds": [int(seed) for seed in seeds]}

    return Trained(variant, "neural", OUT / "predictions" / variant / best_run, save)


def main() -> None:
    summary = read_json(Path("reports/summary.json"))
    if read_json(SETTINGS / "crf.json").get("pos"):
        export_note(POS_NOTE, OUT / "model-crf")
    else:
        export_model(crf_tagger(summary), CORPUS, summary["match"], OUT / "model-crf")
    best = summary["best"]
    if best == "crf":
        with atomic_folder(OUT / "model") as draft:
            copy_folder(OUT / "model-crf", draft)
    else:
        trained = neural_tagger(best, str(summary["variants"][best]["best_run"]))
        export_model(trained, CORPUS, summary["match"], OUT / "model")


if __name__ == "__main__":
    run(main)
