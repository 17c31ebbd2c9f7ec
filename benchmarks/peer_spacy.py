"""spaCy's CPU pipeline, as `spacy init config --optimize accuracy` writes it, with word vectors.

A job may give other `epochs`, ask to `optimize` for efficiency, and name a folder to `keep` it in.

python -m benchmarks.peer_spacy JOB.json TAGS.json
"""

import json
import sys
import tempfile
from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

VECTORS = {"en": "en_core_web_lg", "ja": "ja_core_news_md"}
EPOCHS = 30  # the weights that are best on dev are kept
STEPS_BETWEEN_SCORES = 50


def main(job_file: str, tags_file: str) -> None:
    job = json.loads(Path(job_file).read_text("utf-8"))
    vocabulary = spacy.blank(job["language"]).vocab
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.cfg")
        aim, epochs = job.get("optimize", "accuracy"), job.get("epochs", EPOCHS)
        init_config(lang=job["language"], pipeline=["ner"], optimize=aim).to_disk(config)
        overrides = {
            "paths.vectors": VECTORS[job["language"]] if aim == "accuracy" else None,
            "training.max_epochs": epochs,
            "training.eval_frequency": STEPS_BETWEEN_SCORES,
        }
        for split in ("train", "dev"):
            documents = (
                Doc(vocabulary, words=row["words"], ents=row["tags"]) for row in job[split]
            )
            DocBin(docs=documents).to_disk(Path(scratch, f"{split}.spacy"))
            overrides[f"paths.{split}"] = f"{scratch}/{split}.spacy"
            overrides[f"corpora.{split}.gold_preproc"] = True  # keeps the words as given
        train(config, scratch, overrides=overrides)
        tagger = spacy.load(Path(scratch, "model-best"))
    if "keep" in job:
        tagger.to_disk(job["keep"])
    tagged = tagger.pipe(Doc(tagger.vocab, words=row["words"]) for row in job["test"])
    tags = [
        [f"{word.ent_iob_}-{word.ent_type_}" if word.ent_type_ else "O" for word in sentence]
        for sentence in tagged
    ]
    Path(tags_file).write_text(json.dumps(tags), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
