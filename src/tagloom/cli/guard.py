"""Ends a command or stage on bad input with a message, and keeps all that it prints plain."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tagloom.core.errors import TagloomError, explained
from tagloom.core.translation import tr

# Controls that a terminal would obey, and those that reorder text. JSON reads them back too.
_CONTROLS = {*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)}
_SHOWN = {code: f"\\u{code:04x}" for code in _CONTROLS if chr(code) not in "\n\t"}


class _PlainText(io.TextIOWrapper):
    def write(self, text: str) -> int:
        super().write(str.translate(text, _SHOWN))
        return len(text)

    def close(self) -> None:
        """The stream underneath is the process's own."""


def remark(*lines: str) -> None:
    """Remarks go to standard error, since standard output may carry the command's result."""
    for line in lines:
        print(line, file=sys.stderr, flush=True)


@contextmanager
def plain_errors(send: Callable[[str], object] | None = None) -> Iterator[None]:
    """`send` takes the message in place of standard error."""
    sys.stdout, sys.stderr = (
        _PlainText(each.buffer, each.encoding, "backslashreplace", line_buffering=True)
        for each in (sys.stdout, sys.stderr)
    )
    try:
        yield
    except BrokenPipeError:
        # The reader has gone, as `head` does; keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (TagloomError, OSError) as error:
        if send is None:
            sys.exit(tr("Error: {error}", error=explained(error)))
        send(str(explained(error)))
        sys.exit(1)
