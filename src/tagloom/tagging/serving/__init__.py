"""Answers requests for spans over HTTP."""
