"""Tag corpus A's training split out of fold, for the review list."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.store import load_documents
from tagloom.corpus.tags import tag_set
from tagloom.crf.folds import predict_out_of_fold
from tagloom.crf.settings import CrfSettings
from tagloom.files import atomic_folder, read_json, write_json
from tagloom.predictions import save_predictions

CORPUS = Path("out/corpus/a")
RUN = "1"


def main() -> None:
    documents = load_documents(CORPUS / "train.jsonl")
    labels = read_json(CORPUS / "info.json")["labels"]
    predictions = predict_out_of_fold(documents, labels, settings(CrfSettings, "crf"))
    with atomic_folder(Path("out/folds/crf")) as folder:
        write_json(folder / "runs.json", [RUN])
        save_predictions(folder / RUN, "train", documents, tag_set(labels), predictions)


if __name__ == "__main__":
    run(main)
