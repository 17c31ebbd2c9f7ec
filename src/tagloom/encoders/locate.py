"""Finds an encoder and its revision, without the seconds that importing transformers costs."""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.failures import refused_access

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # or it asks a service on the Hub

# Many an encoder states its licence only in its README.
_LICENCE = re.compile(r"(licen[cs]e|copying|notice|readme)[^/]*", re.IGNORECASE)


def is_here(name: str) -> bool:
    """Whether using it needs no download."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # not a name that the Hub could have
        if isinstance(try_to_load_from_cache(name, "model.safetensors"), str):
            return True
    return Path(name).expanduser().is_dir()


def folder_of(name: str, revision: str | None) -> Path:
    """Where the files of an encoder that has been loaded are, with its licence among them."""
    from huggingface_hub import try_to_load_from_cache

    if revision is None:
        return Path(name).expanduser()
    _fetch_licence(name, revision)
    return Path(str(try_to_load_from_cache(name, "config.json", revision=revision))).parent


def _fetch_licence(name: str, revision: str) -> None:
    """Loading an encoder fetches only the files that it runs on."""
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        for file in filter(_LICENCE.fullmatch, list_repo_files(name, revision=revision)):
            hf_hub_download(name, file, revision=revision)
    except Exception as error:  # the hub's client has no common base for its failures
        logging.getLogger("tagloom").warning(
            tr(
                "The licence of {name} could not be fetched ({error}). Before you pass the encoder "
                "on, copy its licence from its page on Hugging Face.",
                name=name,
                error=type(error).__name__,
            )
        )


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
            refused_access(error, name)
            or tr(
                "the encoder {name!r} is not a folder, and Hugging Face did not provide it "
                "({error}). Check the name and the network, or name a local copy.",
                name=name,
                error=type(error).__name__,
            )
        ) from error
