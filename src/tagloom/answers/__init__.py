"""Counts the phrases in tagged text, for a workbook and a page."""
