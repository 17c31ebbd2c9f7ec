"""Tagloom's side of the speed benchmark.

Throughput is the paper's network's, which is Flair's size. The race is the laptop recipe's,
with spelling.
"""

import tempfile
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.speed_timer import report, seconds_of, task_and_job
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.store import VectorStore
from tagloom.models.augment.examples import Example
from tagloom.models.augment.maker import ViewMaker
from tagloom.models.augment.plan import ViewPlan, VotePlan
from tagloom.models.augment.scheme import TagScheme, own_scheme
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import passages_of, plain_view
from tagloom.models.neural.batches import EpochPlanner
from tagloom.models.neural.checkpoint import TrainingState
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.tagger import NeuralTagger, SharedEncoder
from tagloom.models.neural.train import new_state, train_network, update
from tagloom.text.document import Document, Span
from tagloom.text.segment import segment
from tagloom.text.tags import spans_to_tags

TRIES = 3  # Flair's figure is the best of three or four too, one at each batch size


def examples_of(rows: list[dict[str, Any]], scheme: TagScheme) -> list[Example]:
    examples = []
    for number, row in enumerate(rows):
        tags = spans_to_tags([Span(*span) for span in row["spans"]], len(row["words"]))
        targets = tuple(map(scheme.tags.index, tags))
        examples.append(Example(plain_view(row["words"]), targets, "network", number))
    return examples


def main(scratch: Path) -> None:
    name, job = task_and_job()
    rows = job["sentences"]
    encoder = Encoder(
        EncoderSettings(name=job["encoder"], precision=job["precision"], depth=job.get("depth"))
    )
    encoder.encode([("Warm", "up")])
    scheme = own_scheme(sorted({span[2] for row in rows for span in row["spans"]}))
    precision = job["precision"].replace("int8", "auto")  # only a frozen encoder runs in int8
    examples = examples_of(rows, scheme)
    dev = examples_of(job.get("dev", []), scheme)

    def untrained(**keys: Any) -> TrainingState:
        return new_state(scheme, encoder.record, TrainSettings(precision=precision, **keys), 1)

    def vectors() -> None:
        passages = passages_of(example.view for example in examples + dev)
        extract(passages, encoder, Path(tempfile.mkdtemp(dir=scratch)), scratch / "vectors")

    if name == "race":
        vectors()
        read = VectorStore(scratch / "vectors").read
        for epochs in count(1):  # a try that falls short stays on the clock
            state = untrained(epochs=epochs, spelling=True)
            _, curve = train_network(state, examples, dev, read, 1, scratch / "checkpoint")
            if curve[-1]["dev_f1"] >= job["goal"]:
                report(f1=curve[-1]["dev_f1"], epochs=epochs)
                return

    state = untrained(recipe="paper")

    def epoch() -> None:
        read = VectorStore(scratch / "vectors").read
        for batch in EpochPlanner(examples, state.settings, 1, by_passage=False).batches(0):
            update(state, batch, read, 1.0)

    def tag() -> None:
        maker = ViewMaker(ViewPlan.of(ViewSettings()))
        tagger = NeuralTagger(SharedEncoder(encoder), [state.network], maker, VotePlan(rule="hard"))
        texts = (Document(at, " ".join(row["words"])) for at, row in enumerate(rows))
        list(tagger.predict([segment(text, "en") for text in texts]))

    if name == "epoch":
        vectors()
    task = {"extract": vectors, "epoch": epoch, "tag": tag}[name]
    report(seconds=min(seconds_of(task) for _ in range(TRIES)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
