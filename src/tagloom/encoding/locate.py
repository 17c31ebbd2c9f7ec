"""Finds an encoder and its revision, without the seconds that importing transformers costs."""

import os
from contextlib import suppress
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.translation import tr

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # or it asks a service on the Hub


def is_here(name: str) -> bool:
    """Whether using it needs no download."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # not a name that the Hub could have
        if isinstance(try_to_load_from_cache(name, "model.safetensors"), str):
            return True
    return Path(name).expanduser().is_dir()


def folder_of(name: str, revision: str | None) -> Path:
    """Where the files of an encoder that has been loaded are."""
    from huggingface_hub import try_to_load_from_cache

    if revision is None:
        return Path(name).expanduser()
    return Path(str(try_to_load_from_cache(name, "config.json", revision=revision))).parent


def check_encoder_exists(name: str, revision: str | None = None) -> str | None:
    """Returns the Hub commit to load, or None for a folder. What is cached needs no request."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise TagloomError(
                tr(
                    "the encoder folder {name} has no config.json. Name a folder that "
                    "`save_pretrained` wrote.",
                    name=name,
                )
            )
        return None
    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(config, str):
            config = hf_hub_download(name, "config.json", revision=revision)
        return Path(config).parent.name
    except Exception as error:  # the hub's client has no common base for its failures
        if revision:  # a mirror may hold only the latest, and the hash will tell if that does
            return check_encoder_exists(name)
        raise TagloomError(
            tr(
                "the encoder {name!r} is not a folder, and Hugging Face did not provide it "
                "({error}). Check the name and the network, or name a local copy.",
                name=name,
                error=type(error).__name__,
            )
        ) from error
