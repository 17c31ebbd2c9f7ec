"""Ends a command or stage on bad input with a message and no traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tagloom.errors import TagloomError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # The reader has gone, as `head` does; keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (TagloomError, OSError) as error:
        sys.exit(f"Error: {error}")
