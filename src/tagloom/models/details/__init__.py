"""Finds the relations among a document's spans, and their attributes."""
