"""Reversible joint labels for two corpora."""
