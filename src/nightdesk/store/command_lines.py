"""Splits a typed command line into its arguments."""

import os
import re
import shlex

_WINDOWS_PATH = re.compile(r"""(?:^|[\s"=])(?:[A-Za-z]:\\|\\\\\w[^\s\\]*\\)""")


def split_command(text: str) -> list[str]:
    """As a shell would, except that a Windows path keeps its backslashes. Raises ValueError for an open quote."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or _WINDOWS_PATH.search(text):
        words.escape, words.quotes = "", '"'
    return list(words)
