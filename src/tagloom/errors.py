"""The error that users are meant to read."""


class TagloomError(Exception):
    """Bad input or settings. The message says where, why, and what to do next."""
