"""Takes an encoder's pieces and input vectors, and shrinks them to fit a fast model."""

from typing import Any

import torch

from tagloom.encoding.pretrained import load_pretrained
from tagloom.fast.pieces import OPENS, Pieces

WIDTH = 256
MOST_BYTES = 32_000_000  # a larger vocabulary gets narrower vectors
_LEVELS = 127


def borrow_pieces(encoder: str, width: int = WIDTH) -> Pieces:
    model, tokenizer, _ = load_pretrained(encoder)
    numbers = _spellings(tokenizer)
    table = model.get_input_embeddings().weight[list(numbers.values())]
    table -= table.mean(dim=0)
    width = min(width, table.shape[1], MOST_BYTES // len(table))
    axes = torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    reduced = torch.cat([torch.zeros(1, width), table @ axes])
    reduced /= reduced.std()
    scales = reduced.abs().amax(dim=1).clamp(min=1e-6) / _LEVELS
    levels = (reduced / scales[:, None]).round().to(torch.int8)
    return Pieces(["", *numbers], levels.numpy(), scales.numpy())


def _spellings(tokenizer: Any) -> dict[str, int]:
    """Each piece as text. Decoding it after a word shows whether it opens one of its own."""
    vocabulary = tokenizer.get_vocab()
    anchor = tokenizer.tokenize("a")
    before = len(tokenizer.convert_tokens_to_string(anchor))
    special = set(tokenizer.all_special_ids)
    numbers: dict[str, int] = {}
    for token, number in sorted(vocabulary.items(), key=lambda each: each[1]):
        text = tokenizer.convert_tokens_to_string([*anchor, token])[before:]
        if number not in special and text.strip() and "\ufffd" not in text:
            numbers.setdefault(text, number)
    # BERT has pieces such as ##水 that it never uses, and so never trained.
    for text in [each for each in numbers if len(each) == 1 and OPENS + each in numbers]:
        if tokenizer.encode(text * 2, add_special_tokens=False) == [numbers[OPENS + text]] * 2:
            del numbers[text]
    return numbers
