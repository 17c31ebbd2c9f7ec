"""Train the CRFsuite tagger on corpus A, and tag its dev and test splits."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.store import load_splits
from tagloom.crf.learner import examples_of, fit_all
from tagloom.crf.settings import CrfSettings
from tagloom.crf.tagger import CrfTagger
from tagloom.files import atomic_folder, read_json, write_json
from tagloom.predictions import save_predictions

CORPUS = Path("out/corpus/a")
RUN = "1"


def main() -> None:
    splits = load_splits(CORPUS)
    [model] = fit_all([examples_of(splits["train"])], settings(CrfSettings, "crf"))
    tagger = CrfTagger(model.answering(read_json(CORPUS / "info.json")["labels"]))
    with atomic_folder(Path("out/trained/crf")) as folder:
        tagger.model.save(folder)
    with atomic_folder(Path("out/predictions/crf")) as folder:
        write_json(folder / "runs.json", [RUN])
        for split in ("dev", "test"):
            documents = splits[split]
            save_predictions(folder / RUN, split, documents, tagger.tags, tagger.predict(documents))


if __name__ == "__main__":
    run(main)
