"""Answers from a tagged archive. `index` reads it, `query` asks it, and the rest show that."""
