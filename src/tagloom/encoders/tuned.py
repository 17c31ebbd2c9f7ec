"""An encoder's top layers, trained on the stored output of its frozen part."""

from collections.abc import Iterable, Sequence

import torch
from torch import nn

from tagloom.core.batching import equal_length_batches
from tagloom.encoders.device import best_device, number_format
from tagloom.encoders.dropout import Dropout
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.end_to_end import lay_end_to_end
from tagloom.encoders.int8 import CALIBRATION, quantise
from tagloom.encoders.kernels import pack
from tagloom.encoders.layers import Layers, is_separable, layer_plan, layers_between
from tagloom.encoders.passage import Passage
from tagloom.encoders.pretrained import load_pretrained, piece_cutter
from tagloom.encoders.record import EncoderRecord

WINDOWS_AT_ONCE_PIECES = 4096  # bounds the memory of one call; a long passage takes several


class TunedLayers(nn.Module):
    """Its parameters are the tuned layers' alone, so nothing else is trained or saved.

    Unless the encoder is separable, its frozen layers run here too, without dropout.
    """

    def __init__(self, record: EncoderRecord) -> None:
        super().__init__()
        whole, tokenizer, _ = load_pretrained(record.name, record.revision)
        self._cutter = piece_cutter(whole, tokenizer, adds_spaces=record.adds_spaces)
        self._separable = is_separable(whole)
        self._precision, self._dtype = record.precision, torch.float32
        frozen, depth = layer_plan(whole, record)
        # Saved weights are named from here, and a separable encoder's by their place in it.
        tuned = layers_between(whole, frozen, depth)
        self.model, self._by_layer = whole if self._separable else tuned, list(tuned)
        outputs = min(record.tuned_outputs, depth - frozen + 1)  # their input counts as one
        self._layers = Layers(whole, frozen if self._separable else 0, depth, outputs)
        self.width = self._layers.width
        if self._separable:
            lay_end_to_end(whole)
        whole.to(best_device())
        for name, each in list(self.model.named_modules()):
            if isinstance(each, nn.Dropout):
                self.model.set_submodule(name, Dropout(each.p))
        self.model.requires_grad_(True)

    def weights_by_layer(self) -> list[list[nn.Parameter]]:
        """The lowest first. Where layers share their weights, there is one list."""
        return [each for layer in self._by_layer if (each := [*layer.parameters()])]

    def freeze(self, int8_with: Encoder | None = None) -> None:
        """For tagging only. Given the frozen part below them, the layers run in int8 if it does."""
        if int8_with is not None and int8_with.dtype == torch.int8:
            states = [torch.from_numpy(each).float() for each in int8_with.encode(CALIBRATION)]
            quantise(self, lambda: self(CALIBRATION, states), int8_with.record.precision)
            return
        device = best_device()
        self._dtype = number_format(self._precision, device)
        self._layers.model.to(self._dtype)
        if self._separable:
            pack(self.model, self._dtype, device)

    def forward(
        self, passages: Sequence[Passage], states: Sequence[torch.Tensor], both_ends: bool = False
    ) -> list[torch.Tensor]:
        """For each passage, from what `Encoder` gave for its pieces to (words, self.width).

        A word is its first piece. With `both_ends` its last follows, which doubles the width.
        """
        cut = [self._cutter.windows(passage) for passage in passages]
        windows = [window for each in cut for window in each]
        lengths = [len(window.pieces) for window in windows]
        inputs = torch.split(torch.cat(list(states)).to(self._dtype), lengths)
        outputs: dict[int, torch.Tensor] = {}
        for batch in self._batches(lengths):
            outputs.update(zip(batch, self._run([inputs[at] for at in batch]), strict=True))
        words = torch.cat([outputs[at][each.first_pieces] for at, each in enumerate(windows)])
        if both_ends:
            lasts = torch.cat([outputs[at][each.last_pieces] for at, each in enumerate(windows)])
            words = torch.cat([words, lasts], dim=1)
        return list(torch.split(words, [len(passage) for passage in passages]))

    def _batches(self, lengths: list[int]) -> Iterable[Sequence[int]]:
        # Padding reaches the words of some encoders, and a text's tags must not depend on others.
        if not self.training and not self._separable:
            return equal_length_batches(lengths, WINDOWS_AT_ONCE_PIECES)
        step, windows = max(1, WINDOWS_AT_ONCE_PIECES // max(lengths)), range(len(lengths))
        return (windows[first : first + step] for first in windows[::step])

    def _run(self, windows: Sequence[torch.Tensor]) -> Sequence[torch.Tensor]:
        if self._separable:
            narrow = torch.is_autocast_enabled("cpu") or self._dtype != torch.float32
            outputs = self._layers.end_to_end(windows, fill=narrow)
        else:
            outputs = self._layers.padded(windows)
        return torch.split(torch.cat(outputs, dim=1).float(), [len(each) for each in windows])
