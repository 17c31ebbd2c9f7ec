"""Plain Hugging Face fine-tuning: every layer, a linear head, and the epoch that is best on dev.

python -m benchmarks.peer_transformers JOB.json TAGS.json
"""

import json
import random
import sys
from pathlib import Path

import torch
import transformers
from seqeval.metrics import f1_score

EPOCHS = 8
BATCH_SIZE = 8  # a small corpus needs the updates
LEARNING_RATE = 5e-5
WARM_UP_SHARE = 0.1
IGNORED = -100
MIXED = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # as `Trainer(bf16=True)`


def batches_of(rows: list[dict], tokenizer, tags: list[str]) -> list[tuple]:
    """Of like length, which saves padding. Each has its rows' numbers and their first pieces."""
    order = sorted(range(len(rows)), key=lambda at: len("".join(rows[at]["words"])))
    batches = []
    for first in range(0, len(order), BATCH_SIZE):
        numbers = order[first : first + BATCH_SIZE]
        words = [rows[at]["words"] for at in numbers]
        inputs = tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt")
        labels = torch.full_like(inputs["input_ids"], IGNORED)
        firsts = []
        for line, at in enumerate(numbers):
            pieces = reversed(list(enumerate(inputs.word_ids(line))))
            firsts.append({word: piece for piece, word in pieces if word is not None})
            for word, tag in enumerate(rows[at].get("tags", ())):
                if word in firsts[-1] and tag in tags:
                    labels[line, firsts[-1][word]] = tags.index(tag)
        batches.append((inputs, labels, numbers, firsts))
    return batches


@torch.inference_mode()
@torch.autocast("cpu", enabled=MIXED)
def predict(model, rows: list[dict], tokenizer, tags: list[str]) -> list[list[str]]:
    found = [["O"] * len(row["words"]) for row in rows]
    for inputs, _, numbers, firsts in batches_of(rows, tokenizer, tags):
        best = model.eval()(**inputs).logits.argmax(-1).tolist()
        for at, pieces, own in zip(numbers, best, firsts, strict=True):
            for word, piece in own.items():
                found[at][word] = tags[pieces[piece]]
    return found


def main(job_file: str, tags_file: str) -> None:
    job = json.loads(Path(job_file).read_text("utf-8"))
    transformers.set_seed(1)
    tags = sorted({tag for row in job["train"] for tag in row["tags"]})
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["encoder"], add_prefix_space=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        job["encoder"], num_labels=len(tags), use_safetensors=True
    )
    batches = batches_of(job["train"], tokenizer, tags)
    updates = EPOCHS * len(batches)
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, int(WARM_UP_SHARE * updates), updates
    )
    best_f1, best_weights = -1.0, {}
    for epoch in range(1, EPOCHS + 1):
        for inputs, labels, *_ in random.sample(batches, len(batches)):
            with torch.autocast("cpu", enabled=MIXED):
                loss = model.train()(**inputs, labels=labels).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        found = predict(model, job["dev"], tokenizer, tags)
        f1 = f1_score([row["tags"] for row in job["dev"]], found, zero_division=0)
        print(f"epoch {epoch}: dev F {f1:.3f}", flush=True)
        if f1 > best_f1:
            best_f1, best_weights = f1, {k: w.clone() for k, w in model.state_dict().items()}
    model.load_state_dict(best_weights)
    Path(tags_file).write_text(json.dumps(predict(model, job["test"], tokenizer, tags)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
