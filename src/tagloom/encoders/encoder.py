"""The frozen part of an encoder: passages in, float16 vectors out."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from tagloom.core.batching import equal_length_batches, filled_batches
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.device import best_device, frozen_format
from tagloom.encoders.end_to_end import lay_end_to_end
from tagloom.encoders.int8 import CALIBRATION, quantise
from tagloom.encoders.kernels import pack
from tagloom.encoders.layers import Layers, is_separable, layer_plan
from tagloom.encoders.passage import Passage
from tagloom.encoders.pieces import needs_spaces
from tagloom.encoders.pretrained import fingerprint, load_pretrained, piece_cutter
from tagloom.encoders.record import EncoderPlan, EncoderRecord
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.windows import Window

CPU_BATCH_PIECES = 512  # larger batches fall out of the cache
GPU_BATCH_PIECES = 16384
_FLOAT16_MAX = float(np.finfo(np.float16).max)


class Encoder:
    """Gives (words, record.width) for a passage: each word's first piece in the last few layers.

    Where top layers are fine-tuned, it gives (pieces, record.width) for `TunedLayers` to go on
    from: the frozen layers' output if the encoder is separable, or else rows of its embeddings.
    """

    def __init__(self, settings: EncoderSettings | EncoderRecord) -> None:
        """Given a record, it must be the very encoder that made it."""
        plan = EncoderPlan.of(settings)
        model, tokenizer, revision = load_pretrained(plan.name, plan.revision)
        sha256 = fingerprint(model, tokenizer)
        recorded = settings if isinstance(settings, EncoderRecord) else None
        if recorded and recorded.sha256 != sha256:
            raise TagloomError(
                tr(
                    "{name} is not the encoder that this model was trained with: its hash is "
                    "{found:.12}, and the model needs {needed:.12}.",
                    name=plan.name,
                    found=sha256,
                    needed=recorded.sha256,
                )
            )
        frozen, depth = layer_plan(model, plan)
        weights = model.num_parameters(exclude_embeddings=True)
        self._work_a_piece = weights * depth // model.config.num_hidden_layers
        self.work = 0  # the pieces read so far, times the weights of every layer that they pass
        separable, self._by_piece = is_separable(model), frozen < depth
        self._table = model.get_input_embeddings()
        self._layers: Layers | None = None
        if separable or not self._by_piece:
            self._layers = Layers(model, 0, frozen, 1 if self._by_piece else plan.layers)
        width = self._layers.width if self._layers else self._table.weight.shape[1]
        spaces = recorded.adds_spaces if recorded else needs_spaces(tokenizer)
        found = dict(plan, revision=revision, sha256=sha256, width=width, adds_spaces=spaces)
        self.record = EncoderRecord.of(found)
        self._cutter = piece_cutter(model, tokenizer, adds_spaces=spaces)
        self._device = best_device()
        self._embedding_spread: tuple[torch.Tensor, torch.Tensor] | None = None
        self.dtype = frozen_format(plan.precision, self._device, can_quantise=separable)
        self._embeddings: nn.Module | None = None  # set where windows are laid end to end
        if self.dtype == torch.int8:
            quantise(model, lambda: self.encode(CALIBRATION), plan.precision)
        else:
            (model if self._layers else self._table).to(self._device, self.dtype)
            if separable:
                pack(model, self.dtype, self._device)
        if separable and self._device.type == "cpu":
            self._embeddings = lay_end_to_end(model)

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
        self.work += sum(lengths) * self._work_a_piece
        budget = CPU_BATCH_PIECES if self._device.type == "cpu" else GPU_BATCH_PIECES
        rows: dict[int, NDArray[np.float16]] = {}
        batches = equal_length_batches if self._embeddings is None else filled_batches
        for batch in batches(lengths, budget):
            rows.update(zip(batch, self._encode([windows[at] for at in batch]), strict=True))
            on_pieces(sum(lengths[at] for at in batch))
        in_order = (rows.pop(at) for at in range(len(windows)))
        return [np.concatenate([next(in_order) for _ in each]) for each in cut]

    def _encode(self, windows: list[Window]) -> list[NDArray[np.float16]]:
        lengths = [len(window.pieces) for window in windows]
        layers = self._run(windows)  # each (pieces, width)
        starts = np.cumsum([0, *lengths])
        if self._by_piece:
            return np.split(_to_float16(layers[0]), starts[1:])[:-1]
        firsts = [
            start + piece
            for start, window in zip(starts.tolist(), windows, strict=False)
            for piece in window.first_pieces
        ]
        vectors = _to_float16(torch.cat([states[firsts] for states in layers], dim=1))
        return np.split(vectors, np.cumsum([len(each.first_pieces) for each in windows])[:-1])

    def _run(self, windows: list[Window]) -> list[torch.Tensor]:
        if self._layers is None:
            return [self._look_up(windows).flatten(0, 1)]
        if self._embeddings is None:
            return self._layers.padded(self._look_up(windows).unbind())
        runs = (list(run) for _, run in groupby(windows, key=lambda window: len(window.pieces)))
        embedded = (self._embeddings(None, inputs_embeds=self._look_up(run)) for run in runs)
        return self._layers.end_to_end([window for run in embedded for window in run], fill=True)

    def _look_up(self, windows: list[Window]) -> torch.Tensor:
        pieces = torch.tensor([window.pieces for window in windows])  # (windows, pieces)
        embedded: torch.Tensor = self._table(pieces.clamp(min=0).to(self._device))
        for row, column in (pieces < 0).nonzero().tolist():
            embedded[row, column] = self._random_embedding(-1 - int(pieces[row, column]))
        return embedded

    def _random_embedding(self, seed: int) -> torch.Tensor:
        if self._embedding_spread is None:
            self._embedding_spread = torch.std_mean(self._table.weight.float(), dim=0)
        deviation, mean = self._embedding_spread
        noise = np.random.default_rng(seed).standard_normal(len(mean), dtype=np.float32)
        return mean + deviation * torch.from_numpy(noise).to(self._device)


def _to_float16(states: torch.Tensor) -> NDArray[np.float16]:
    return states.float().clamp(-_FLOAT16_MAX, _FLOAT16_MAX).half().cpu().numpy()
