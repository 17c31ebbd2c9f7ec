"""Reads a tagged file once, into Parquet tables that questions can be asked of."""
