"""Matching, scores and verdicts."""
