"""Commands that Tagloom prints for a person to type."""

import re
import shlex
import sys


def quoted(text: str, platform: str = sys.platform) -> str:
    """As one argument. Japanese needs no quotes, though shlex would give it some."""
    if platform == "win32":  # cmd.exe and PowerShell have only double quotes in common
        is_plain = re.fullmatch(r"[\w+:./\\-]+", text)
        return text if is_plain else '"{}"'.format(text.replace('"', '""'))
    return text if re.fullmatch(r"[\w@%+=:,./-]+", text) else shlex.quote(text)
