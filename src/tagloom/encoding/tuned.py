"""An encoder's top layers, trained on the stored output of the frozen ones."""

from collections.abc import Sequence

import torch
from torch import nn

from tagloom.encoding.dropout import Dropout
from tagloom.encoding.end_to_end import lay_end_to_end
from tagloom.encoding.passage import Passage
from tagloom.encoding.pretrained import keep_layers, layer_plan, load_pretrained, piece_cutter
from tagloom.encoding.settings import EncoderSettings

WINDOWS_AT_ONCE_PIECES = 4096  # bounds the memory of one call; a long passage takes several


class TunedLayers(nn.Module):
    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        model, tokenizer = load_pretrained(settings.name)
        self._cutter = piece_cutter(model, tokenizer)
        keep_layers(model, *layer_plan(model, settings))
        lay_end_to_end(model)
        for name, each in list(model.named_modules()):
            if isinstance(each, nn.Dropout):
                model.set_submodule(name, Dropout(each.p))
        self.model = model.requires_grad_(True)

    def forward(
        self, passages: Sequence[Passage], states: Sequence[torch.Tensor]
    ) -> list[torch.Tensor]:
        """For each passage, from its (pieces, width) states to its (words, width) vectors."""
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
        lengths = [len(each) for each in inputs]
        joined = torch.cat(list(inputs))[None]  # (1, pieces, width)
        states: torch.Tensor = self.model(inputs_embeds=joined, window_lengths=lengths)[0]
        return torch.split(states[0], lengths)
