"""A network's weights in a safetensors file."""

from collections.abc import Callable
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr


def save_halved(network: nn.Module, path: Path) -> None:
    """In 16 bits, which is finer than training's own noise."""
    save_file({name: each.cpu().half() for name, each in network.state_dict().items()}, path)


def load_weights(network: nn.Module, path: Path, own_name: Callable[[str], str] = str) -> None:
    try:
        network.load_state_dict({own_name(name): each for name, each in load_file(path).items()})
    except (SafetensorError, RuntimeError, FileNotFoundError) as error:
        raise TagloomError(
            tr("{path} is missing or damaged. Copy the whole model folder again.", path=path)
        ) from error
