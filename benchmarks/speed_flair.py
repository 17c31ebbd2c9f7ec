"""Flair's side of the speed benchmark, at the best of several batch sizes."""

import tempfile
from typing import Any

import torch
from flair.data import Corpus, Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer
from flair.trainers.plugins import TrainerPlugin

from benchmarks.speed_timer import report, seconds_of, task_and_job

BATCH_SIZES = {"extract": (16, 32, 64), "tag": (16, 32, 64), "epoch": (32, 64, 128, 256)}


def labelled(rows: list[dict[str, Any]]) -> list[Sentence]:
    sentences = [Sentence(row["words"]) for row in rows]
    for sentence, row in zip(sentences, rows, strict=True):
        for start, end, label in row["spans"]:
            sentence[start:end].add_label("ner", label)
    return sentences


def race(tagger: SequenceTagger, train: list[Sentence], dev: list[Sentence], goal: float) -> None:
    """Flair's own trainer and schedule, on vectors made from sorted batches and kept in memory."""

    class FinishLine(TrainerPlugin):
        @TrainerPlugin.hook
        def after_evaluation(self, epoch: int, validation_scores: tuple[float], **_: Any) -> None:
            if validation_scores[0] >= goal:
                report(f1=validation_scores[0], epochs=epoch)
                raise SystemExit

    size = max(BATCH_SIZES["extract"])
    for sentences in (train, dev):
        for first in range(0, len(sentences), size):
            tagger.embeddings.embed(sentences[first : first + size])
    trainer = ModelTrainer(tagger, Corpus(train, dev, sample_missing_splits=False))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(folder, embeddings_storage_mode="cpu", plugins=[FinishLine()])


def main() -> None:
    name, job = task_and_job()
    rows = job["sentences"]
    embeddings = TransformerWordEmbeddings(
        job["encoder"], layers="-1,-2,-3,-4", layer_mean=False, fine_tune=False
    )
    labels = Dictionary(add_unk=False)
    for label in sorted({span[2] for row in rows for span in row["spans"]}):
        labels.add_item(label)
    labels.span_labels = True
    tagger = SequenceTagger(embeddings, labels, "ner", hidden_size=256, tag_format="BIO")
    optimiser = torch.optim.SGD(tagger.parameters(), lr=0.1)
    sentences = labelled(rows)
    if name == "race":
        race(tagger, sentences, labelled(job["dev"]), job["goal"])
        return

    def extract(size: int) -> None:
        for sentence in sentences:
            sentence.clear_embeddings()
        for first in range(0, len(sentences), size):
            embeddings.embed(sentences[first : first + size])

    def epoch(size: int) -> None:
        tagger.train()
        for first in range(0, len(sentences), size):
            loss, count = tagger.forward_loss(sentences[first : first + size])
            (loss / count).backward()
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()

    def tag(size: int) -> None:
        tagger.eval()
        tagger.predict([Sentence(" ".join(row["words"])) for row in rows], mini_batch_size=size)

    if name == "epoch":
        extract(16)
    else:
        embeddings.embed(Sentence("Warm up"))
    task = {"extract": extract, "epoch": epoch, "tag": tag}[name]
    seconds, batch = min((seconds_of(task, size), size) for size in BATCH_SIZES[name])
    report(seconds=seconds, batch=batch)


if __name__ == "__main__":
    main()
