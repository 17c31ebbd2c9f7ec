"""Why an encoder did not load, and what to do. transformers' own advice often misleads."""

import re
import shlex
from importlib import import_module

from tagloom.core.translation import tr

# Without these, transformers takes SentencePiece's file for tiktoken's, and asks for that.
_SENTENCEPIECE = {"sentencepiece": "sentencepiece", "protobuf": "google.protobuf"}
_PACKAGES = {"sudachipy": "sudachipy sudachidict-core", "unidic_lite": "unidic-lite"}
_CONVERT = (
    "import sys, transformers as t; name, folder = sys.argv[1:]; "
    "t.AutoModel.from_pretrained(name, use_safetensors=False).save_pretrained(folder); "
    "t.AutoTokenizer.from_pretrained(name).save_pretrained(folder)"
)


def refused_access(error: BaseException | None, name: str) -> str | None:
    """What to do, if the Hub answered that this user may not have the encoder."""
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

    while error is not None and not isinstance(error, HfHubHTTPError):
        error = error.__cause__
    if isinstance(error, GatedRepoError):
        return tr(
            "the encoder {name!r} is gated. Accept its terms at https://huggingface.co/{name}, and "
            "then log in with `hf auth login`.",
            name=name,
        )
    # The Hub gives the same answer for a private encoder as for one that does not exist.
    if isinstance(error, RepositoryNotFoundError) or (error and error.response.status_code == 401):
        return tr(
            "the encoder {name!r} is not a folder, and Hugging Face shows you none of that name. "
            "Check the name. If it is private or gated, get access or accept its terms, and then "
            "log in with `hf auth login`.",
            name=name,
        )
    return None


def explained(error: BaseException, name: str) -> str:
    if advice := refused_access(error, name):
        return advice
    if packages := _missing_packages(error):
        return tr(
            "the encoder {name!r} needs a package that is not installed. Run: pip install "
            "{packages}",
            name=name,
            packages=packages,
        )
    if isinstance(error, OSError) and "named model.safetensors" in str(error):
        return (
            tr(
                "the encoder {name!r} has no safetensors weights here. If it has only "
                "`pytorch_model.bin`, that is a pickle, which can hold code, so Tagloom does not "
                "read it. If you trust its publisher, convert it once with this command, and name "
                "FOLDER as the encoder:",
                name=name,
            )
        ) + f'\n  python -c "{_CONVERT}" {shlex.quote(name)} FOLDER'
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return tr(
        "the encoder {name!r} did not load: {cause}\nIt needs a tokenizer and safetensors weights, "
        "and no code of its own.",
        name=name,
        cause=cause,
    )


def _missing_packages(error: BaseException | None) -> str:
    if re.search("tiktoken|sentencepiece|protobuf", str(error), re.IGNORECASE):
        missing = [package for package, module in _SENTENCEPIECE.items() if not _imports(module)]
        if missing:
            return " ".join(missing)
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
            return _PACKAGES.get(error.name, error.name)
        error = error.__cause__ or error.__context__
    return ""


def _imports(module: str) -> bool:
    try:
        import_module(module)
    except ImportError:
        return False
    return True
