"""Finds and runs an encoder's layers, whatever its family.

Any Hugging Face encoder runs by its own `forward`, on padded windows. A separable one has fast
paths too: its layers can start at any depth, read windows end to end, and use packed kernels.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.end_to_end import ROW_MULTIPLE
from tagloom.encoders.record import EncoderPlan

# Their layers can run apart from one another, with nothing after the last. Other families may
# also read a Linear layer's weights without calling it, which packed kernels do not allow.
SEPARABLE = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")


def is_separable(model: Any) -> bool:
    return model.config.model_type in SEPARABLE


def layer_plan(model: Any, plan: EncoderPlan) -> tuple[int, int]:
    """How many layers stay frozen, and how many run in all."""
    total: int = model.config.num_hidden_layers
    depth = plan.depth or total
    tuned = plan.tune_layers
    if isinstance(tuned, str):
        tuned = depth if tuned == "all" else depth - depth // 3
    if not tuned <= depth <= total:
        raise TagloomError(
            tr(
                "{name} has {total} layers. Lower `encoder.depth` or `encoder.tune_layers`.",
                name=plan.name,
                total=total,
            )
        )
    return depth - tuned, depth


def layers_between(model: Any, start: int, stop: int) -> nn.ModuleList:
    """The modules that hold those layers' weights. Where layers share weights, that is all."""
    lists = _module_lists(model)
    # XLM keeps each part of a layer in a list of its own, so there may be several.
    by_layer = [each[start:stop] for each in lists if len(each) == model.config.num_hidden_layers]
    return nn.ModuleList(module for each in by_layer or lists for module in each)


def _module_lists(module: nn.Module) -> list[nn.ModuleList]:
    if isinstance(module, nn.ModuleList):
        return [module]
    return [each for child in module.children() for each in _module_lists(child)]


class Layers:
    """Runs a model from layer `start` to layer `stop`, and gives the last `outputs` states.

    Both ways to run take a (pieces, input width) tensor for each window. Both give, for each
    output, one (pieces, hidden size) tensor of all the windows' pieces, one after another.
    The first layer's input counts as an output. Only a separable model can start above 0.
    """

    def __init__(self, model: Any, start: int, stop: int, outputs: int) -> None:
        self.model = model
        outputs = min(outputs, stop - start + 1)
        self.width: int = outputs * model.config.hidden_size  # of the outputs, side by side
        total, lists = model.config.num_hidden_layers, _module_lists(model)
        if [len(each) for each in lists] == [total]:
            del lists[0][stop:], lists[0][:start]
            self._wanted = slice(-outputs, None)
        else:  # such a model cannot run without its top layers, so their output is passed over
            self._wanted = slice(stop - total - outputs, stop - total or None)

    def padded(self, windows: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        """The general path, which takes rows of the embedding table."""
        inputs = pad_sequence(list(windows), batch_first=True)  # (windows, longest, input width)
        lengths = torch.tensor([len(each) for each in windows], device=inputs.device)
        real = torch.arange(inputs.shape[1], device=inputs.device) < lengths[:, None]
        mask = None if real.all() else real.long()
        # The first DeBERTa's attention mask overflows in mixed precision.
        unmixed = self.model.config.model_type == "deberta"
        with torch.autocast(inputs.device.type, enabled=False) if unmixed else nullcontext():
            return [states[real] for states in self._run(inputs, attention_mask=mask)]

    def end_to_end(self, windows: Sequence[torch.Tensor], *, fill: bool) -> list[torch.Tensor]:
        """The fast path, after `lay_end_to_end`, which takes the input of layer `start`.

        With `fill`, the rows are made up to a number that oneDNN has kernels ready for.
        """
        lengths = [len(each) for each in windows]
        filler = -sum(lengths) % ROW_MULTIPLE if fill else 0
        inputs = nn.functional.pad(torch.cat(list(windows)), (0, 0, 0, filler))[None]
        outputs = self._run(inputs, window_lengths=lengths + [1] * filler)
        return [states[0, : sum(lengths)] for states in outputs]

    def _run(self, inputs: torch.Tensor, **options: Any) -> Sequence[torch.Tensor]:
        output = self.model(inputs_embeds=inputs, output_hidden_states=True, **options)
        # A model that is cut down to its embeddings reports no hidden states.
        return list(output.hidden_states or [output.last_hidden_state])[self._wanted]
