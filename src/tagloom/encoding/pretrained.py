"""Loads a Hugging Face encoder, names it by a hash, and finds its layers."""

import hashlib
import json
from typing import Any

import torch
from torch import nn

from tagloom.encoding.locate import check_encoder_exists
from tagloom.encoding.pieces import PieceCutter
from tagloom.encoding.settings import EncoderSettings
from tagloom.errors import TagloomError

MAX_WINDOW = 512  # attention grows with the square of this
# Their layers can be run apart from one another, with nothing after the last.
SEPARABLE = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")


def load_pretrained(name: str) -> tuple[Any, Any]:
    """The model and its tokenizer. Pickled weights and remote code are never loaded."""
    check_encoder_exists(name)
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, add_prefix_space=True
        )
    except Exception as error:  # transformers raises many unrelated types for a bad folder
        raise TagloomError(
            f"the encoder {name!r} did not load: {str(error).strip().splitlines()[0]}\n"
            "It needs a tokenizer and safetensors weights, and no code of its own. "
            "Japanese tokenizers also need Tagloom's `ja` extra."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise TagloomError(
            f"the encoder {name!r} has no vocabulary. Save its tokenizer in the same folder."
        )
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None:
        model.pooler = None  # unused, and random where the checkpoint has none
    return model.eval().requires_grad_(False), tokenizer


def piece_cutter(model: Any, tokenizer: Any) -> PieceCutter:
    positions = getattr(model.config, "max_position_embeddings", MAX_WINDOW)
    # RoBERTa and its kin number their positions from after the padding index.
    unused = getattr(getattr(model, "embeddings", None), "padding_idx", -1) + 1
    return PieceCutter(tokenizer, min(MAX_WINDOW, tokenizer.model_max_length, positions - unused))


def fingerprint(model: Any, tokenizer: Any) -> str:
    """A hash of the weights and vocabulary, so that it is the same for any copy."""
    digest = hashlib.sha256(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode())
    digest.update(json.dumps(tokenizer.encode("Tagloom café 配管")).encode())  # case and accents
    # Sorted by content: a later transformers may rename or reorder the tensors.
    tensors = (weights.detach().contiguous().numpy() for weights in model.parameters())
    digest.update(b"".join(sorted(hashlib.sha256(each).digest() for each in tensors)))
    return digest.hexdigest()


def layer_plan(model: Any, settings: EncoderSettings) -> tuple[int, int]:
    """How many layers stay frozen, and how many run in all."""
    total: int = model.config.num_hidden_layers
    depth = settings.depth or total
    tuned = depth if settings.tune_layers == "all" else settings.tune_layers
    if not tuned <= depth <= total:
        raise TagloomError(
            f"{settings.name} has {total} layers. Lower `encoder.depth` or `encoder.tune_layers`."
        )
    if (tuned or depth < total) and model.config.model_type not in SEPARABLE:
        raise TagloomError(
            f"`encoder.depth` and `encoder.tune_layers` work with {', '.join(SEPARABLE)}, and "
            f"{settings.name} is {model.config.model_type}. Remove them, or change the encoder."
        )
    return depth - tuned, depth


def keep_layers(model: Any, start: int, stop: int) -> None:
    """Drop all but these layers of a SEPARABLE model."""
    stack = model.transformer if model.config.model_type == "distilbert" else model.encoder
    stack.layer = nn.ModuleList(stack.layer[start:stop])
