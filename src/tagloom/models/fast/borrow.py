"""Takes an encoder's pieces and input vectors, and shrinks them to fit a fast model."""

from collections.abc import Iterable
from typing import Any

import torch

from tagloom.encoders.pretrained import load_pretrained
from tagloom.models.fast.pieces import OPENS, Pieces

WIDTH = 256
MOST_BYTES = 32_000_000  # a larger vocabulary gets narrower vectors
_LEVELS = 127


def borrow_pieces(encoder: str, width: int = WIDTH) -> Pieces:
    model, tokenizer, _ = load_pretrained(encoder)
    return pieces_from(tokenizer, model.get_input_embeddings().weight, width)


def pieces_from(tokenizer: Any, vectors: torch.Tensor, width: int) -> Pieces:
    numbers = _spellings(tokenizer)
    lone = _lone_characters(tokenizer, numbers)
    # BERT has pieces such as ##水 that it never uses, and so never trained.
    numbers = {text: number for text, number in numbers.items() if text not in lone}
    table = vectors[list(numbers.values())]
    table -= table.mean(dim=0)
    width = min(width, table.shape[1], MOST_BYTES // len(table))
    axes = torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    reduced = torch.cat([torch.zeros(1, width), table @ axes])
    reduced /= reduced.std()
    scales = reduced.abs().amax(dim=1).clamp(min=1e-6) / _LEVELS
    levels = (reduced / scales[:, None]).round().to(torch.int8)
    return Pieces(["", *numbers], levels.numpy(), scales.numpy(), lone)


def _spellings(tokenizer: Any) -> dict[str, int]:
    """Each piece as text. Decoding it after a word shows whether it opens one of its own."""
    vocabulary = tokenizer.get_vocab()
    anchor = tokenizer.tokenize("a")
    before = len(tokenizer.convert_tokens_to_string(anchor))
    special = set(tokenizer.all_special_ids)
    numbers: dict[str, int] = {}
    for token, number in sorted(vocabulary.items(), key=lambda each: each[1]):
        text = tokenizer.convert_tokens_to_string([*anchor, token])[before:]
        if number in special or "\ufffd" in text or not (text.strip() or text == OPENS):
            continue
        # BERT's decoder tidies away the space before a mark such as the full stop.
        if not text[0].isalnum() and not text.startswith(OPENS):
            opens = tokenizer.tokenize(f"a {text}") == [*anchor, token]
            text = OPENS + text if opens else text
        numbers.setdefault(text, number)
    return numbers


def _lone_characters(tokenizer: Any, pieces: Iterable[str]) -> frozenset[str]:
    """Those that the tokenizer cuts out of any word."""
    if not tokenizer.is_fast:  # it cuts words with a dictionary such as MeCab's, not by character
        return frozenset()
    single = (each[1] for each in pieces if len(each) == 2 and each.startswith(OPENS))
    cut = tokenizer.tokenize
    return frozenset(each for each in single if cut(f"a{each}a") == cut(f"a {each} a"))
