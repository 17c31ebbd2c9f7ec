"""Chooses an encoder for a corpus, cheaply."""
