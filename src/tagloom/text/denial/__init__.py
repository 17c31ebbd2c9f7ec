"""Marks spans as denied or in doubt, from the words around them."""
