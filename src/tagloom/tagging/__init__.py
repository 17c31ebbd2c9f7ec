"""Saved models and bulk tagging."""
