"""Train and run span taggers on small corpora."""
