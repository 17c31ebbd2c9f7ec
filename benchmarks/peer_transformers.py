"""The plain fine-tuning recipe: every layer of a Hugging Face encoder, under a linear head.

python -m benchmarks.peer_transformers JOB.json TAGS.json

It reads each sentence alone, tags a word by its first piece, and takes the best legal path.
The job names the encoder, the seed and the top layer's rate. No code of Tagloom's is used.
"""

import json
import random
import re
import sys
from pathlib import Path

import torch
import transformers

UPDATES = 300
HEAD_RATE = 2e-3
RATE_KEPT_A_LAYER = 0.9
WARM_UP_SHARE = 0.1
SHORT_SENTENCE_WORDS = 8  # batches of such sentences are twice as large
IGNORED = -100
MIXED = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # as `Trainer(bf16=True)`


def batches_of(rows: list[dict], tokenizer, tags: list[str], size: int) -> list[tuple]:
    """Of like length, which saves padding. Each has its rows' numbers and their first pieces."""
    options = {"is_split_into_words": True, "truncation": True}
    lengths = list(map(len, tokenizer([row["words"] for row in rows], **options)["input_ids"]))
    order = sorted(range(len(rows)), key=lambda at: lengths[at] * random.uniform(0.9, 1.1))
    batches = []
    for first in range(0, len(order), size):
        numbers = order[first : first + size]
        words = [rows[at]["words"] for at in numbers]
        inputs = tokenizer(words, padding=True, return_tensors="pt", **options)
        labels = torch.full_like(inputs["input_ids"], IGNORED)
        firsts = []
        for line, at in enumerate(numbers):
            pieces = reversed(list(enumerate(inputs.word_ids(line))))
            firsts.append({word: piece for piece, word in pieces if word is not None})
            for word, tag in enumerate(rows[at].get("tags", ())):
                if word in firsts[-1]:
                    labels[line, firsts[-1][word]] = tags.index(tag)
        batches.append((inputs, labels, numbers, firsts))
    return batches


def best_legal_path(scores: torch.Tensor, steps: torch.Tensor) -> list[int]:
    """`steps` is (from, to): 0 where BIO allows the step, and -inf elsewhere. Tag 0 is O."""
    best, pointers = scores[0] + steps[0], []
    for row in scores[1:]:
        best, pointer = (best[:, None] + steps).max(0)
        best = best + row
        pointers.append(pointer)
    path = [int(best.argmax())]
    for pointer in reversed(pointers):
        path.append(int(pointer[path[-1]]))
    return path[::-1]


@torch.inference_mode()
@torch.autocast("cpu", enabled=MIXED)
def predict(model, rows: list[dict], tokenizer, tags: list[str]) -> list[list[str]]:
    legal = [[to[0] != "I" or to[2:] == before[2:] for to in tags] for before in tags]
    steps = torch.tensor(legal).float().log()
    found = [["O"] * len(row["words"]) for row in rows]
    for inputs, _, numbers, firsts in batches_of(rows, tokenizer, tags, 16):
        scores = model.eval()(**inputs).logits.float().log_softmax(-1)
        for at, pieces, own in zip(numbers, scores, firsts, strict=True):
            if words := sorted(own):
                path = best_legal_path(pieces[[own[word] for word in words]], steps)
                for word, tag in zip(words, path, strict=True):
                    found[at][word] = tags[tag]
    return found


def rates_by_layer(model, top_rate: float) -> list[dict]:
    groups, top = [], model.config.num_hidden_layers - 1
    for name, weights in model.named_parameters():
        if layer := re.search(r"\.layer\.(\d+)\.", name):
            rate = top_rate * RATE_KEPT_A_LAYER ** (top - int(layer[1]))
            groups.append({"params": [weights], "lr": rate})
        elif name.startswith("classifier"):
            groups.append({"params": [weights], "lr": HEAD_RATE})
        else:
            weights.requires_grad_(False)
    return groups


def main(job_file: str, tags_file: str) -> None:
    job = json.loads(Path(job_file).read_text("utf-8"))
    transformers.set_seed(job["seed"])
    rows = job["train"]
    labels = sorted({tag[2:] for row in rows for tag in row["tags"]} - {""})
    tags = ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["encoder"], add_prefix_space=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        job["encoder"], num_labels=len(tags), use_safetensors=True
    )
    optimiser = torch.optim.AdamW(rates_by_layer(model, job["rate"]), weight_decay=0.01, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, int(WARM_UP_SHARE * UPDATES), UPDATES
    )
    is_short = sum(len(row["words"]) for row in rows) < SHORT_SENTENCE_WORDS * len(rows)
    waiting = []
    for _ in range(UPDATES):
        if not waiting:
            waiting = batches_of(rows, tokenizer, tags, 16 if is_short else 8)
            random.shuffle(waiting)
        inputs, wanted, *_ = waiting.pop()
        with torch.autocast("cpu", enabled=MIXED):
            loss = model.train()(**inputs, labels=wanted).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    Path(tags_file).write_text(json.dumps(predict(model, job["test"], tokenizer, tags)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
