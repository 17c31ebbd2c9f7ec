"""Loads a Hugging Face encoder, and names it by a hash."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

import torch

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.failures import explained
from tagloom.encoders.locate import check_encoder_exists
from tagloom.encoders.pieces import PieceCutter

MAX_WINDOW = 512  # attention grows with the square of this


class Pretrained(NamedTuple):
    model: Any
    tokenizer: Any
    revision: str | None


def load_pretrained(name: str, revision: str | None = None) -> Pretrained:
    """The encoder, frozen. Pickled weights and remote code are never loaded."""
    revision = check_encoder_exists(name, revision)
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    source = name if revision else Path(name).expanduser()
    options: dict[str, Any] = {"revision": revision or "main", "trust_remote_code": False}
    failures = []
    for cached in (False, True):  # the cache may hold a revision that the Hub no longer has
        options["local_files_only"] = cached
        try:  # the tokenizer first, so that a missing package is named before the long download
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                source, add_prefix_space=True, **options
            )
            model = transformers.AutoModel.from_pretrained(
                source, dtype=torch.float32, use_safetensors=True, **options
            )
            break
        except Exception as error:  # transformers raises many unrelated types for a bad folder
            failures.append(error)
    else:
        raise TagloomError(explained(failures[0], name)) from failures[0]
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise TagloomError(
            tr(
                "the encoder {name!r} has no vocabulary. Save its tokenizer in the same folder.",
                name=name,
            )
        )
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None:
        model.pooler = torch.nn.Identity()  # it is unused, and random if the checkpoint has none
    return Pretrained(model.eval().requires_grad_(False), tokenizer, revision)


def piece_cutter(model: Any, tokenizer: Any, *, adds_spaces: bool) -> PieceCutter:
    limit = min(MAX_WINDOW, tokenizer.model_max_length)
    # A model with relative positions has no limit, which XLNet gives as -1.
    if (positions := getattr(model.config, "max_position_embeddings", None) or -1) > 0:
        # RoBERTa and its kin number their positions from after the padding index.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        limit = min(limit, positions if padding is None else positions - padding - 1)
    return PieceCutter(tokenizer, limit, adds_spaces=adds_spaces)


def fingerprint(model: Any, tokenizer: Any) -> str:
    """A hash of the weights and vocabulary, so that it is the same for any copy."""
    digest = hashlib.sha256(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode())
    digest.update(json.dumps(tokenizer.encode("Tagloom café 配管")).encode())  # case and accents
    # Sorted by content: a later transformers may rename or reorder the tensors.
    tensors = (weights.detach().contiguous().numpy() for weights in model.parameters())
    digest.update(b"".join(sorted(hashlib.sha256(each).digest() for each in tensors)))
    return digest.hexdigest()
