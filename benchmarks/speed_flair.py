"""Flair's side of the speed benchmark, at the best of several batch sizes."""

import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger

from benchmarks.speed_timer import report, seconds_of, task_and_job

BATCH_SIZES = {"extract": (8, 16, 32), "tag": (8, 16, 32), "epoch": (32, 64, 128, 256)}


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
    sentences = [Sentence(row["words"]) for row in rows]
    for sentence, row in zip(sentences, rows, strict=True):
        for start, end, label in row["spans"]:
            sentence[start:end].add_label("ner", label)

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
    report(seconds, batch=batch)


if __name__ == "__main__":
    main()
