"""Documents and their spans, and how text is cut into words and matched."""
