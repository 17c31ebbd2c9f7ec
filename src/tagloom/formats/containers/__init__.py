"""From a file's bytes to its records, rows or lines."""
