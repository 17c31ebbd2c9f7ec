"""Hugging Face encoders and the Parquet vector store."""
