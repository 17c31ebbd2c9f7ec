"""Runs the encoder on a variant's passages, and stores the vectors in Parquet."""

from tagloom.core.layout import Layout
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.passage import load_passages
from tagloom.encoders.settings import EncoderSettings


def main(project: Layout, variant: str) -> None:
    passages = load_passages(project.passages / f"{variant}.json")
    encoder = Encoder(EncoderSettings.load(project.encoder(variant)))
    extract(passages, encoder, project.vectors_in_use, project.vectors / variant)
