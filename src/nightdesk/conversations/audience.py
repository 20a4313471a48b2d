"""Who speaks in a conversation, and who hears it."""

import re
from enum import StrEnum

from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store.records import OWNER, Entry


class Audience(StrEnum):
    OWNER = "owner"  # alone, so the whole mind may be drawn on
    GROUP = "group"  # others hear too, so nothing of the owner's is: no memory, tool, lesson or mood


def check_speaker(name: str) -> None:
    """Anyone but the owner needs a name that no log line could be mistaken by."""
    is_outsider = origin_of(Entry("", 0, 0, "", speaker=name)) is Origin.OUTSIDE
    if name != OWNER and not (is_outsider and re.fullmatch(r"[^\W\d][\w.-]{0,39}", name)):
        raise UsageError(f"{name!r} cannot be a speaker's name. Give one word that is the person's own name.")
