"""Runs the encoder on a variant's passages, and stores the vectors in Parquet."""

from pathlib import Path

from stages._stage import VECTOR_CACHE, run, settings
from tagloom.encoding.encoder import Encoder
from tagloom.encoding.extract import extract
from tagloom.encoding.passage import load_passages
from tagloom.encoding.settings import EncoderSettings


def main(variant: str) -> None:
    passages, language = load_passages(Path(f"out/passages/{variant}.json"))
    encoder = settings(EncoderSettings, f"variants/{variant}/encoder").for_language(language)
    extract(passages, Encoder(encoder), VECTOR_CACHE, Path("out/vectors", variant))


if __name__ == "__main__":
    run(main)
