"""The frozen part of an encoder: passages in, float16 vectors out."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from tagloom.batching import equal_length_batches
from tagloom.encoding.device import best_device, frozen_format
from tagloom.encoding.int8 import CALIBRATION, quantise
from tagloom.encoding.packed import can_pack, pack
from tagloom.encoding.passage import Passage
from tagloom.encoding.pretrained import (
    SEPARABLE,
    fingerprint,
    keep_layers,
    layer_plan,
    load_pretrained,
    piece_cutter,
)
from tagloom.encoding.settings import EncoderRecord, EncoderSettings
from tagloom.encoding.windows import Window
from tagloom.errors import TagloomError

CPU_BATCH_PIECES = 1024  # larger batches fall out of the cache
GPU_BATCH_PIECES = 16384
_FLOAT16_MAX = float(np.finfo(np.float16).max)


class Encoder:
    """Gives a row for each word: its first piece in the last few layers, side by side.

    Where top layers are fine-tuned, it gives their input instead: a row for each piece.
    """

    def __init__(self, settings: EncoderSettings, expected_sha256: str | None = None) -> None:
        model, tokenizer = load_pretrained(settings.name)
        sha256 = fingerprint(model, tokenizer)
        if expected_sha256 not in (None, sha256):
            raise TagloomError(
                f"{settings.name} is not the encoder that this model was trained with: its hash is "
                f"{sha256:.12}, and the model needs {expected_sha256:.12}."
            )
        frozen, depth = layer_plan(model, settings)
        if frozen < model.config.num_hidden_layers:
            keep_layers(model, 0, frozen)
        self._by_piece = frozen < depth
        self._layers = 1 if self._by_piece else min(settings.layers, frozen + 1)
        width = self._layers * model.config.hidden_size
        self.record = EncoderRecord(settings=settings, sha256=sha256, width=width)
        self._cutter = piece_cutter(model, tokenizer)
        self._device = best_device()
        self._embedding_spread: tuple[torch.Tensor, torch.Tensor] | None = None
        # Other architectures may read a Linear layer's weights without calling it.
        known = model.config.model_type in SEPARABLE
        self.dtype = frozen_format(settings.precision, self._device, can_quantise=known)
        self._model = model
        if self.dtype == torch.int8:
            quantise(model, lambda: self.encode(CALIBRATION))
        else:
            model.to(self._device, self.dtype)
            if known and can_pack(self._device):
                pack(model)

    def size_of(self, passage: Passage) -> tuple[int, int]:
        """The pieces that encoding it reads, and the rows that it gives."""
        pieces = sum(len(window.pieces) for window in self._cutter.windows(passage))
        return pieces, pieces if self._by_piece else len(passage)

    @torch.inference_mode()
    def encode(
        self, passages: Sequence[Passage], on_pieces: Callable[[int], object] = lambda _: None
    ) -> list[NDArray[np.float16]]:
        cut = [self._cutter.windows(passage) for passage in passages]
        windows = [window for each in cut for window in each]
        lengths = [len(window.pieces) for window in windows]
        budget = CPU_BATCH_PIECES if self._device.type == "cpu" else GPU_BATCH_PIECES
        rows: dict[int, NDArray[np.float16]] = {}
        for batch in equal_length_batches(lengths, budget):
            rows.update(zip(batch, self._encode([windows[at] for at in batch]), strict=True))
            on_pieces(len(batch) * lengths[batch[0]])
        in_order = (rows.pop(at) for at in range(len(windows)))
        return [np.concatenate([next(in_order) for _ in each]) for each in cut]

    def _encode(self, windows: list[Window]) -> list[NDArray[np.float16]]:
        pieces = torch.tensor([window.pieces for window in windows])  # (windows, pieces)
        embedded = self._model.get_input_embeddings()(pieces.clamp(min=0).to(self._device))
        for row, column in (pieces < 0).nonzero().tolist():
            embedded[row, column] = self._random_embedding(-1 - int(pieces[row, column]))
        output = self._model(inputs_embeds=embedded, output_hidden_states=not self._by_piece)
        if self._by_piece:
            return list(_to_float16(output.last_hidden_state))
        owners = [row for row, window in enumerate(windows) for _ in window.first_pieces]
        firsts = [column for window in windows for column in window.first_pieces]
        layers = [states[owners, firsts] for states in output.hidden_states[-self._layers :]]
        vectors = _to_float16(torch.cat(layers, dim=1))  # (words, width)
        return np.split(vectors, np.cumsum([len(each.first_pieces) for each in windows])[:-1])

    def _random_embedding(self, seed: int) -> torch.Tensor:
        if self._embedding_spread is None:
            table = self._model.get_input_embeddings().weight.float()
            self._embedding_spread = torch.std_mean(table, dim=0)
        deviation, mean = self._embedding_spread
        noise = np.random.default_rng(seed).standard_normal(len(mean), dtype=np.float32)
        return mean + deviation * torch.from_numpy(noise).to(self._device)


def _to_float16(states: torch.Tensor) -> NDArray[np.float16]:
    return states.float().clamp(-_FLOAT16_MAX, _FLOAT16_MAX).half().cpu().numpy()
