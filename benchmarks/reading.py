"""Time and peak memory of reading, converting and checking one and ten times CoNLL-2003.

python -m benchmarks.reading --corpora FOLDER
"""

import os
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

_READ = "import sys; from tagloom.formats.registry import read_corpus; read_corpus(sys.argv[1])"
_TAGLOOM = ("-m", "tagloom")
JOBS = {
    "read CoNLL": ("-c", _READ, "in.conll"),
    "convert CoNLL to Tagloom": (*_TAGLOOM, "convert", "in.conll", "out.jsonl"),
    "convert Tagloom to Label Studio": (*_TAGLOOM, "convert", "out.jsonl", "out.json"),
    "convert Label Studio to brat": (*_TAGLOOM, "convert", "out.json", "brat"),
    "convert brat to CoNLL": (*_TAGLOOM, "convert", "brat", "out.conll"),
    "check CoNLL": (*_TAGLOOM, "check", "in.conll"),
}


def write_copies(corpora: Path, path: Path, copies: int) -> None:
    """Each copy has its alphabet rotated, so that it brings new words and no duplicates."""
    with path.open("w", encoding="utf-8") as stream:
        for shift in range(copies):
            alphabets = (ascii_lowercase, ascii_uppercase)
            rotated = "".join(letters[shift:] + letters[:shift] for letters in alphabets)
            table = str.maketrans("".join(alphabets), rotated)
            for name in ("eng.train", "eng.testa", "eng.testb"):
                for line in (corpora / "conll2003" / name).read_text("utf-8").splitlines():
                    word, gap, columns = line.partition(" ")
                    word = word if word == "-DOCSTART-" else word.translate(table)
                    stream.write(f"{word}{gap}{columns}\n")


def measure(arguments: tuple[str, ...], folder: Path) -> tuple[float, float]:
    """CPU seconds and peak resident megabytes of a fresh process."""
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6


def main(corpora: Annotated[Path, typer.Option(help="The folder that holds conll2003/.")]) -> None:
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in JOBS}
    for copies in (1, 10):
        with TemporaryDirectory() as folder:
            write_copies(corpora, Path(folder, "in.conll"), copies)
            for name, arguments in JOBS.items():
                results[name].append(measure(arguments, Path(folder)))
    print("| job | CPU s, 1× | CPU s, 10× | ratio | peak MB, 1× | peak MB, 10× | ratio |")
    print("|---|---|---|---|---|---|---|")
    for name, ((seconds, memory), (seconds_10, memory_10)) in results.items():
        print(
            f"| {name} | {seconds:.1f} | {seconds_10:.1f} | {seconds_10 / seconds:.1f} "
            f"| {memory:.0f} | {memory_10:.0f} | {memory_10 / memory:.1f} |"
        )


if __name__ == "__main__":
    typer.run(main)
