"""The fast model: a small network that learns from the best system's tags on the archive."""
