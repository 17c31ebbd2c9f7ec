"""Words a second of the fine-tuned tagger, beside transformers' Trainer and ONNX Runtime.

python -m benchmarks.rates WORK/CORPUS

Run `benchmarks.saved_fit` first, and nothing else meanwhile. It needs the `bench` extra. Trainer
has the plain recipe's frozen embeddings, sorted batches, and bfloat16 where that is native. ONNX
Runtime runs the bare encoder on sorted batches that are tokenized beforehand, at its best size.
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Annotated

import onnxruntime
import torch
import transformers
import typer
from onnxruntime.quantization import quantize_dynamic

from benchmarks.peer_transformers import MIXED
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.device import INTEGER_LEVELS
from tagloom.encoders.encoder import Encoder
from tagloom.models.finetuned.batches import batches, examples_of, word_count
from tagloom.models.finetuned.blueprint import Blueprint, read_blueprint
from tagloom.models.finetuned.network import Network
from tagloom.models.finetuned.tagger import FineTunedTagger
from tagloom.models.finetuned.training import train
from tagloom.models.protocol import Loading
from tagloom.models.systems import System
from tagloom.text.document import sentences_of
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

UPDATES, BATCH_SENTENCES = 25, 8
Sentences = Sequence[Sequence[str]]


def seconds_of(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def our_training(corpus: Prepared, blueprint: Blueprint) -> float:
    documents = [examples_of(each, corpus.labels) for each in corpus.resampling.train]
    network = Network(blueprint, Encoder(blueprint.encoder))
    words = sum(map(word_count, islice(batches(documents, blueprint.context, Random(1)), UPDATES)))
    return words / seconds_of(
        lambda: train(network, blueprint, documents, UPDATES, 1e-4, Random(1), "training")
    )


def trainers_training(sentences: Sentences, name: str, scratch: str) -> float:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=9)
    model.base_model.embeddings.requires_grad_(False)
    chosen = sorted(Random(1).sample(sentences, UPDATES * BATCH_SENTENCES), key=len)
    rows = [tokenizer(list(each), is_split_into_words=True) for each in chosen]
    rows = [{**row, "labels": [0] * len(row["input_ids"])} for row in rows]
    arguments = transformers.TrainingArguments(
        scratch,
        per_device_train_batch_size=BATCH_SENTENCES,
        num_train_epochs=1,
        train_sampling_strategy="group_by_length",
        bf16=MIXED,
        use_cpu=True,
        save_strategy="no",
        disable_tqdm=True,
    )
    collator = transformers.DataCollatorForTokenClassification(tokenizer)
    trainer = transformers.Trainer(model, arguments, collator, rows)
    return sum(map(len, chosen)) / seconds_of(trainer.train)


class LastStates(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(name)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def runtimes_tagging(sentences: Sentences, name: str, scratch: str) -> float:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    model = LastStates(name).eval()
    example = tokenizer(["a b", "c"], padding=True, return_tensors="pt")
    inputs = {key: example[key] for key in ("input_ids", "attention_mask")}
    axes = {key: {0: "sentences", 1: "pieces"} for key in inputs}
    whole, small = Path(scratch, "whole.onnx"), Path(scratch, "small.onnx")
    torch.onnx.export(
        model, (), whole, kwargs=inputs, input_names=[*inputs], dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(whole, small)
    session = onnxruntime.InferenceSession(small)
    rows = sorted(tokenizer([*map(list, sentences)], is_split_into_words=True).input_ids, key=len)

    def seconds_at(size: int) -> float:
        parts = (rows[at : at + size] for at in range(0, len(rows), size))
        padded = [dict(tokenizer.pad({"input_ids": each}, return_tensors="np")) for each in parts]
        return seconds_of(lambda: [session.run(None, each) for each in padded])

    return sum(map(len, sentences)) / min(map(seconds_at, (8, 32)))


def main(folder: Annotated[Path, typer.Argument(metavar="WORK/CORPUS")]) -> None:
    corpus, saved = Prepared(folder / "corpus"), System.load(folder / "seed-1").tagger()
    blueprint, dev = read_blueprint(saved), corpus.resampling.held_out
    train_words, dev_words = (
        [s.words for s in sentences_of(e)] for e in (corpus.split("train"), dev)
    )
    name = blueprint.encoder.name
    print("| task | words a second | dev F |\n" + "|---" * 3 + "|")
    print(f"| Tagloom trains | {our_training(corpus, blueprint):,.0f} | |", flush=True)
    for title, integers in (("floats", ()), ("integers", INTEGER_LEVELS)):
        tagger, found = FineTunedTagger(saved, Loading(integers=integers)), []
        seconds = seconds_of(lambda t=tagger, f=found: f.extend(t.predict(dev)))
        f1 = score_documents(dev, with_word_spans(dev, (each.spans for each in found))).f1
        rate = sum(map(len, dev_words)) / seconds
        print(f"| Tagloom tags in {title} | {rate:,.0f} | {f1:.3f} |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"| Trainer trains | {trainers_training(train_words, name, scratch):,.0f} | |")
        print(f"| ONNX Runtime encodes | {runtimes_tagging(dev_words, name, scratch):,.0f} | |")


if __name__ == "__main__":
    typer.run(main)
