"""An encoder's top layers, trained on the stored output of the frozen ones."""

from collections.abc import Sequence

import torch
from torch import nn

from tagloom.encoders.dropout import Dropout
from tagloom.encoders.end_to_end import ROW_MULTIPLE, lay_end_to_end
from tagloom.encoders.kernels import pack
from tagloom.encoders.passage import Passage
from tagloom.encoders.pretrained import keep_layers, layer_plan, load_pretrained, piece_cutter
from tagloom.encoders.record import EncoderRecord

WINDOWS_AT_ONCE_PIECES = 4096  # bounds the memory of one call; a long passage takes several


class TunedLayers(nn.Module):
    def __init__(self, record: EncoderRecord) -> None:
        super().__init__()
        model, tokenizer, _ = load_pretrained(record.name, record.revision)
        self._cutter = piece_cutter(model, tokenizer, adds_spaces=record.adds_spaces)
        frozen, depth = layer_plan(model, record)
        keep_layers(model, frozen, depth)
        self._outputs = min(record.tuned_outputs, depth - frozen + 1)  # their input counts as one
        self.width = self._outputs * record.width
        lay_end_to_end(model)
        for name, each in list(model.named_modules()):
            if isinstance(each, nn.Dropout):
                model.set_submodule(name, Dropout(each.p))
        self.model = model.requires_grad_(True)
        self._dtype = torch.float32

    def freeze(self, dtype: torch.dtype, device: torch.device) -> None:
        """For tagging only, in that number format."""
        self._dtype = dtype
        pack(self.model.to(dtype), dtype, device)

    def forward(
        self, passages: Sequence[Passage], states: Sequence[torch.Tensor]
    ) -> list[torch.Tensor]:
        """For each passage, from its (pieces, width) states to a vector for each word."""
        cut = [self._cutter.windows(passage) for passage in passages]
        windows = [window for each in cut for window in each]
        inputs = torch.split(torch.cat(list(states)), [len(window.pieces) for window in windows])
        step = max(1, WINDOWS_AT_ONCE_PIECES // max(map(len, inputs)))
        outputs = [
            output
            for first in range(0, len(inputs), step)
            for output in self._run(inputs[first : first + step])
        ]
        words = [out[window.first_pieces] for out, window in zip(outputs, windows, strict=True)]
        return list(torch.split(torch.cat(words), [len(passage) for passage in passages]))

    def _run(self, inputs: Sequence[torch.Tensor]) -> Sequence[torch.Tensor]:
        joined, lengths = torch.cat(list(inputs)).to(self._dtype), [len(each) for each in inputs]
        narrow = torch.is_autocast_enabled("cpu") or self._dtype != torch.float32
        if narrow and (spare := -len(joined) % ROW_MULTIPLE):
            joined, lengths = nn.functional.pad(joined, (0, 0, 0, spare)), [*lengths, spare]
        layers = self.model(
            inputs_embeds=joined[None], window_lengths=lengths, output_hidden_states=True
        ).hidden_states[-self._outputs :]
        return torch.split(torch.cat(layers, dim=2)[0].float(), lengths)[: len(inputs)]
