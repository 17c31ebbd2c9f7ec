"""Checks that an encoder can be had, without the seconds that importing transformers costs."""

import os
from pathlib import Path

from tagloom.errors import TagloomError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def check_encoder_exists(name: str) -> None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise TagloomError(
                f"the encoder folder {name} has no config.json. "
                "Name a folder that `save_pretrained` wrote."
            )
        return
    try:
        if not isinstance(try_to_load_from_cache(name, "config.json"), str):
            hf_hub_download(name, "config.json")
    except Exception as error:  # the hub's client has no common base for its failures
        raise TagloomError(
            f"the encoder {name!r} is not a folder, and Hugging Face did not provide it "
            f"({type(error).__name__}). Check the name and the network, or name a local copy."
        ) from error
