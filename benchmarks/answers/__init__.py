"""Benchmarks of the answers that Tagloom draws from a tagged archive."""
