"""Runs the encoder on a variant's passages, and stores the vectors in Parquet."""

from tagloom.encoding.encoder import Encoder
from tagloom.encoding.extract import extract
from tagloom.encoding.passage import load_passages
from tagloom.encoding.settings import EncoderSettings
from tagloom.layout import Layout


def main(project: Layout, variant: str) -> None:
    passages = load_passages(project.passages / f"{variant}.json")
    encoder = Encoder(EncoderSettings.load(project.encoder(variant)))
    extract(passages, encoder, project.vectors_in_use, project.vectors / variant)
