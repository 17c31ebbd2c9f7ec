"""Why an encoder did not load, and what to do. transformers' own advice often misleads."""

import re
import shlex
from importlib import import_module

from tagloom.translation import tr

# Without these, transformers takes SentencePiece's file for tiktoken's, and asks for that.
_SENTENCEPIECE = {"sentencepiece": "sentencepiece", "protobuf": "google.protobuf"}
_PACKAGES = {"sudachipy": "sudachipy sudachidict-core", "unidic_lite": "unidic-lite"}
_CONVERT = (
    "import sys, transformers as t; name, folder = sys.argv[1:]; "
    "t.AutoModel.from_pretrained(name, use_safetensors=False).save_pretrained(folder); "
    "t.AutoTokenizer.from_pretrained(name).save_pretrained(folder)"
)


def explained(error: BaseException, name: str) -> str:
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
